# After changing a .proto file, run in this folder:
#   buf generate
#   buf build --as-file-descriptor-set --exclude-source-info -o ../python/suffice/protocol.binpb
version: v2
plugins:
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go]
    out: .
    opt: module=github.com/suffice-acq/suffice/sdk/proto
