package server

import (
	"math"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/sdk/api"
)

func (s *Server) dataRoutes() []route {
	return []route{
		{
			pattern: "GET /data", name: "listData", summary: "List files and folders within the data roots", handler: answer(s.listData),
			query: []parameter{{name: "path", kind: "string", description: "A folder with its slash, and then perhaps a part of a name."}},
		},
		{
			pattern: "GET /data/cases", name: "countCases", summary: "Count the recorded cases of a file or folder", handler: answer(s.countCases),
			query: []parameter{
				{name: "protocol", kind: "string", description: "Its instrument reads the data.", required: true},
				{name: "data", kind: "string", description: "The file or folder.", required: true},
				{name: "case", kind: "integer", description: "The one to name, from 0."},
			},
		},
	}
}

func (s *Server) listData(r *http.Request) (api.DataList, error) {
	return s.roots.list(r.URL.Query().Get("path")), nil
}

// list gives the entries of a folder whose names hold what follows the last slash, or all of them if that is a file's
// whole name. Like [roots.find] it tells nothing of what lies outside the roots.
func (r roots) list(typed string) api.DataList {
	const most = 200
	folder, part := path.Split(filepath.ToSlash(typed))
	entries := r.entries(folder)
	isChosen := func(e api.DataEntry) bool { return e.Name == part && !e.Folder }
	if at := slices.IndexFunc(entries, isChosen); at < 0 || at >= most {
		entries = slices.DeleteFunc(entries, func(e api.DataEntry) bool { return !strings.Contains(strings.ToLower(e.Name), strings.ToLower(part)) })
	}
	list := api.DataList{Entries: entries[:min(len(entries), most)], More: max(len(entries)-most, 0)}
	if folder != "" && len(entries) > 0 {
		parent, _ := path.Split(strings.TrimSuffix(folder, "/"))
		if len(r.candidates(parent)) == 0 {
			parent = ""
		}
		list.Entries = slices.Insert(list.Entries, 0, api.DataEntry{Name: "..", Path: parent, Folder: true})
	}
	return list
}

// entries lists a folder. The top of several roots is the roots themselves, since a name may be in more than one.
func (r roots) entries(folder string) []api.DataEntry {
	entries := []api.DataEntry{}
	if folder == "" && len(r.given) > 1 {
		for _, root := range r.given {
			entries = append(entries, api.DataEntry{Name: root, Path: filepath.ToSlash(root) + "/", Folder: true})
		}
		return entries
	}
	for _, candidate := range r.candidates(folder) {
		if info := r.stat(candidate); info == nil || !info.IsDir() {
			continue
		}
		children, _ := os.ReadDir(candidate) // a folder that cannot be read offers nothing
		for _, child := range children {
			if entry, ok := r.describe(candidate, child); ok {
				entry.Path = folder + entry.Path
				entries = append(entries, entry)
			}
		}
		break
	}
	return entries
}

func (r roots) describe(folder string, child os.DirEntry) (entry api.DataEntry, shown bool) {
	kind := child.Type()
	if kind == os.ModeSymlink {
		info := r.stat(filepath.Join(folder, child.Name()))
		if info == nil {
			return entry, false
		}
		kind = info.Mode()
	}
	entry = api.DataEntry{Name: child.Name(), Path: child.Name(), Folder: kind.IsDir()}
	if entry.Folder {
		entry.Path += "/"
	}
	return entry, !strings.HasPrefix(entry.Name, ".")
}

// stat is nil unless the path leads to something within the roots.
func (r roots) stat(path string) os.FileInfo {
	real, err := filepath.EvalSymlinks(path)
	if err != nil || !within(r.real, real) {
		return nil
	}
	info, _ := os.Stat(real)
	return info
}

func (s *Server) countCases(r *http.Request) (cases api.DataCases, err error) {
	wanted, err := number(r, "case", 0, 0, math.MaxInt32)
	if err != nil {
		return cases, err
	}
	p, err := s.findProtocol(r.URL.Query().Get("protocol"))
	if err != nil {
		return cases, err
	}
	data, err := s.findRecordings(r.URL.Query().Get("data"))
	if err != nil {
		return cases, err
	}
	recordings, err := s.service.Cases(r.Context(), p, data)
	cases.Cases = len(recordings)
	if wanted < len(recordings) {
		cases.Name = recordings[wanted].Name
	}
	return cases, err
}
