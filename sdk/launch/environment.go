package launch

import (
	"os"
	"path"
	"slices"
	"strings"
)

// allowed are the variables that every plugin inherits: where things are, and how much of the machine to use.
var allowed = []string{
	"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",
	"SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERNAME", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE",
	"GOMAXPROCS", "GOMEMLIMIT", "GOGC", "GOCOVERDIR", "GORACE", "*_NUM_THREADS",
	"CUDA_HOME", "CUDA_PATH", "CUDA_DEVICE_ORDER", "*_VISIBLE_DEVICES", "PYTORCH_*ALLOC_CONF", "JAX_PLATFORMS", "XLA_PYTHON_CLIENT_*",
	"HF_HOME", "HF_HUB_*", "TORCH_HOME",
}

// reserved are the variables that hold the host's own keys.
var reserved = []string{"AWS_*", "MINIO_*", "TEMPORAL_*", "SUFFICE_*"}

// Environment is the part of this process's environment that a plugin may see: an allow-list, and the names in also.
// The keys to the store, Temporal and the API are never in it.
func Environment(also ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return Reserved(name) || !matches(allowed, name) && !slices.Contains(also, name)
	})
}

// Reserved reports whether a variable is one that no plugin may ask for.
func Reserved(name string) bool { return matches(reserved, name) }

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, strings.ToUpper(name))
		return ok
	})
}
