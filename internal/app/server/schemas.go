package server

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/suffice-acq/suffice/sdk"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
)

// schemas turns Go types into JSON Schema, as encoding/json writes them.
type schemas struct {
	named    map[string]object
	comments comments
}

func newSchemas() (*schemas, error) {
	comments, err := readComments()
	return &schemas{named: map[string]object{}, comments: comments}, err
}

func (s *schemas) of(t reflect.Type) object {
	switch {
	case t.Kind() == reflect.Pointer:
		return s.of(t.Elem())
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[conformal.Number]():
		return object{"type": []string{"number", "null"}, "description": "A value that is not finite is null."}
	case t.Implements(reflect.TypeFor[json.Marshaler]()), t.Kind() == reflect.Interface:
		return object{}
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Struct:
		return s.reference(t)
	case reflect.Slice, reflect.Array:
		return object{"type": "array", "items": s.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": s.of(t.Elem())}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	}
	return object{"type": "integer"}
}

func isAPI(t reflect.Type) bool { return t.PkgPath() == reflect.TypeFor[api.Run]().PkgPath() }

// reference describes a struct once, under its name. A name from another package than api carries that package's.
func (s *schemas) reference(t reflect.Type) object {
	if t.Name() == "" {
		schema := object{}
		s.describeStruct(schema, t)
		return schema
	}
	name := t.Name()
	if !isAPI(t) {
		name = path.Base(t.PkgPath()) + "." + name
	}
	if s.named[name] == nil {
		s.named[name] = object{"description": s.comments.texts[name]} // before its fields, which may refer to it
		s.describeStruct(s.named[name], t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (s *schemas) describeStruct(schema object, t reflect.Type) {
	properties, required := object{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		flattened := field.Anonymous && name == ""
		if flattened || !field.IsExported() || name == "-" {
			continue
		}
		name = cmp.Or(name, field.Name)
		property := s.of(field.Type)
		if !strings.Contains(options, "omit") {
			required = append(required, name)
			if kind := field.Type.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
				property = object{"anyOf": []object{property, {"type": "null"}}}
			}
		}
		if owner := declarer(t, field); isAPI(owner) {
			s.comments.annotate(property, owner.Name()+"."+field.Name)
		}
		properties[name] = property
	}
	schema["type"], schema["properties"], schema["required"] = "object", properties, required
}

// declarer is t, or the struct embedded in it that has the field.
func declarer(t reflect.Type, field reflect.StructField) reflect.Type {
	if depth := len(field.Index) - 1; depth > 0 {
		return t.FieldByIndex(field.Index[:depth]).Type
	}
	return t
}

// comments are what the source of the package api says, and reflection cannot.
type comments struct {
	texts  map[string]string   // by "Type" and "Type.Field"
	types  map[string]string   // by "Type.Field"
	values map[string][]string // the constants of each type
}

func (c comments) annotate(property object, field string) {
	if text := c.texts[field]; text != "" {
		property["description"] = text
	}
	if values := c.values[c.types[field]]; values != nil {
		property["enum"] = values
	}
}

func readComments() (comments, error) {
	c := comments{texts: map[string]string{}, types: map[string]string{}, values: map[string][]string{}}
	names, err := fs.Glob(sdk.API, "api/*.go")
	if err != nil {
		return c, err
	}
	for _, name := range names {
		source, err := sdk.API.ReadFile(name)
		if err != nil {
			return c, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
		if err != nil {
			return c, err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok {
				c.read(group)
			}
		}
	}
	return c, nil
}

func (c comments) read(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, value := range spec.Values {
				if literal, ok := value.(*ast.BasicLit); ok && literal.Kind == token.STRING {
					kind := fmt.Sprint(spec.Type)
					c.values[kind] = append(c.values[kind], strings.Trim(literal.Value, `"`))
				}
			}
		case *ast.TypeSpec:
			c.texts[spec.Name.Name] = oneLine(group.Doc.Text())
			if structure, ok := spec.Type.(*ast.StructType); ok {
				c.readFields(spec.Name.Name, structure)
			}
		}
	}
}

func (c comments) readFields(owner string, structure *ast.StructType) {
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			key := owner + "." + name.Name
			c.texts[key], c.types[key] = oneLine(field.Doc.Text()+field.Comment.Text()), fmt.Sprint(field.Type)
		}
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
