// Package pluginv1 is version 1 of the protocol between suffice and a plugin: its messages, and how a plugin is reached.
package pluginv1

import goplugin "github.com/hashicorp/go-plugin"

// The names by which gRPC knows PluginService and its one method.
const (
	ServiceName = "suffice.plugin.v1.PluginService"
	CallName    = "Call"
)

// The host gives a plugin a secret in the variable TokenVariable, and repeats it in every stream's TokenHeader.
// This keeps the channel private where it is a TCP port.
const (
	TokenVariable = "SUFFICE_PLUGIN_TOKEN"
	TokenHeader   = "suffice-token"
)

// ChunkSize is the most data in one message: well under the 4 MB at which gRPC servers refuse one by default.
const ChunkSize = 1 << 20

// Window is the HTTP/2 flow-control window that both ends set. A fixed one spares the pings by which gRPC sizes its own.
const Window = 16 * ChunkSize

// Handshake is what go-plugin checks before the first call.
var Handshake = goplugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "SUFFICE_PLUGIN", MagicCookieValue: "measure-until-enough"}
