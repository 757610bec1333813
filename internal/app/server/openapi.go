package server

import (
	"cmp"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/sdk/api"
)

// An object is a part of the OpenAPI document.
type object = map[string]any

const (
	apiSummary = "Start, watch and control acquisitions. Outside /api/v1 are /healthz and /readyz, which need no token, and /metrics. " +
		"A JSON body may have 64 KiB; told values 8 MiB as JSON, or 256 MiB as .npz, packed or unpacked."
	errorSummary = "400 bad input; 401 no token; 403 a foreign origin, host or file; 404 not found; 409 not in this state; 413 too large; 500 failure."
)

// openAPI describes routes, with the schemas of the Go types that they take and give.
func openAPI(routes []route) (object, error) {
	types, err := newSchemas()
	if err != nil {
		return nil, err
	}
	paths := map[string]object{}
	for _, r := range routes {
		method, path, _ := strings.Cut(r.pattern, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = r.operation(types)
	}
	return object{
		"openapi":    "3.1.0",
		"info":       object{"title": "suffice", "version": "1", "description": apiSummary},
		"servers":    []object{{"url": apiPrefix}},
		"security":   []object{{"token": []string{}}},
		"paths":      paths,
		"components": object{"schemas": types.named, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, nil
}

func (r route) operation(types *schemas) object {
	status := cmp.Or(r.status, http.StatusOK)
	success := object{"description": http.StatusText(status)}
	if h, ok := r.handler.(jsonHandler); ok {
		success["content"] = jsonContent(types, h.body)
	} else if r.reply != nil {
		success["content"] = content(types, r.reply)
	}
	operation := object{
		"operationId": r.name, "summary": r.summary, "parameters": r.parameters(types),
		"responses": object{strconv.Itoa(status): success, "default": object{"description": errorSummary, "content": content(types, api.Error{})}},
	}
	if r.request != nil {
		operation["requestBody"] = object{"content": content(types, r.request)}
	}
	return operation
}

var wildcard = regexp.MustCompile(`\{(\w+)\}`)

func (r route) parameters(types *schemas) []object {
	parameters := []object{}
	for _, match := range wildcard.FindAllStringSubmatch(r.pattern, -1) {
		schema := object{"type": "string"}
		if match[1] == "command" {
			schema["enum"] = types.comments.values["Command"]
		}
		parameters = append(parameters, object{"name": match[1], "in": "path", "required": true, "schema": schema})
	}
	for _, p := range r.query {
		parameters = append(parameters, object{"name": p.name, "in": "query", "required": p.required, "description": p.description, "schema": object{"type": p.kind}})
	}
	return parameters
}

func content(types *schemas, body any) object {
	kinds, untyped := body.(media)
	if !untyped {
		return jsonContent(types, reflect.TypeOf(body))
	}
	described := object{}
	for kind, description := range kinds {
		described[kind] = object{"schema": object{"description": description}}
	}
	return described
}

func jsonContent(types *schemas, t reflect.Type) object {
	return object{"application/json": object{"schema": types.of(t)}}
}
