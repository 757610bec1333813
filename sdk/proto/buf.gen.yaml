# Run `buf generate` in this folder after changing a .proto file.
version: v2
plugins:
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go]
    out: .
    opt: module=github.com/suffice-acq/suffice/sdk/proto
