package api

// A DataEntry is a file or folder within a server's data roots.
type DataEntry struct {
	Name   string `json:"name"`
	Path   string `json:"path"` // as [Start] takes it; that of a folder ends in a slash
	Folder bool   `json:"folder,omitempty"`
}

// A DataList is a part of a folder.
type DataList struct {
	Entries []DataEntry `json:"entries"`
	More    int         `json:"more,omitempty"` // how many were left out
}

// DataCases describes the recorded cases of a file or folder.
type DataCases struct {
	Cases int    `json:"cases"`
	Name  string `json:"name,omitempty"` // of the one that was asked for, if there is such a case
}
