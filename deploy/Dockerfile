# From the top of the source tree: docker build -f deploy/Dockerfile -t suffice .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN --mount=type=cache,target=/go/pkg/mod go mod download
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 go build -trimpath -tags disable_grpc_modules -ldflags=-s -o /out/suffice ./cmd/suffice && mkdir -m 700 /out/home

# The built-in plugins need nothing else. For Python plugins, copy /usr/local/bin/suffice into an image that has Python.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/suffice /usr/local/bin/suffice
COPY --from=build --chown=65532:65532 /out/home /var/lib/suffice
ENV SUFFICE_HOME=/var/lib/suffice
USER 65532:65532
EXPOSE 8642
ENTRYPOINT ["/usr/local/bin/suffice"]
