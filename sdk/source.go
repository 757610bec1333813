// Package sdk is what other people import, in the folders below. It holds their source, so that an installed suffice
// can give a plugin its SDK when the clone is gone.
package sdk

import "embed"

// Python is the package suffice, under python/suffice.
//
//go:embed python/suffice/*.py python/suffice/_driver/*.py python/suffice/py.typed python/suffice/protocol.binpb
var Python embed.FS

// Go is the packages that a plugin and its tests import, each under its path within this folder.
//
//go:embed array/*.go input/*.go launch/*.go plugin/*.go plugintest/*.go proto/pluginv1/*.go ram/*.go
var Go embed.FS

// API is the package api, whose comments describe the HTTP API.
//
//go:embed api/*.go
var API embed.FS
