package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/registry"
)

type shownPlugin struct {
	registry.Entry
	Package *registry.Package `json:"package,omitempty"`
}

func (a *app) pluginShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show NAME[@VERSION]",
		Short: "Show a plugin's settings, and what its digest covers",
		Args:  cobra.ExactArgs(1),
		RunE: a.withRegistry(func(ctx context.Context, r *registry.Registry, args []string) error {
			entries, err := r.Named(ctx, args[0])
			if err != nil {
				return err
			}
			shown := make([]shownPlugin, len(entries))
			for i, entry := range entries {
				if shown[i].Entry = entry; entry.IsAdded() {
					p, err := r.Package(ctx, entry)
					if err != nil {
						return err
					}
					shown[i].Package = &p
				}
			}
			return a.print(shown, func(w io.Writer) {
				for i, p := range shown {
					if i > 0 {
						fmt.Fprintln(w)
					}
					printPlugin(w, p)
				}
			})
		}),
	}
}

func printPlugin(w io.Writer, p shownPlugin) {
	table := newColumns(w)
	fmt.Fprintf(table, "Plugin\t%s\nKind\t%s\nSummary\t%s\nModels\t%s\nDigest\t%s\n", p.Entry, p.Info.Kind, plain(p.Info.Summary), modelsOf(p.Entry), p.Digest)
	if p.Info.Training > 0 {
		fmt.Fprintf(table, "Learns from\t%.0f %% of the groups\n", 100*p.Info.Training)
	}
	for _, s := range p.Info.Settings {
		fmt.Fprintf(table, "Setting\t%s\n", plain(fmt.Sprintf("%s (%s): %s", s.Name, s.Terms(), s.Summary)))
	}
	if p.Package != nil {
		var size int64
		for _, f := range p.Package.Files {
			size += f.Size
		}
		fmt.Fprintf(table, "Files\t%d, of %.1f MB (--json lists them)\n", len(p.Package.Files), float64(size)/1e6)
		if lock := p.Package.Lock; lock != nil {
			fmt.Fprintf(table, "Locked\tPython %s\n", lock.Python)
			for _, name := range slices.Sorted(maps.Keys(lock.Packages)) {
				fmt.Fprintf(table, "\t%s\n", plain(name+" "+lock.Packages[name]))
			}
		}
	}
	table.Flush()
}
