package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/plugins/registry"
)

func (a *app) pluginCommand() *cobra.Command {
	return group("plugin", "Write, check and register plugins",
		a.pluginNewCommand(), a.pluginVerifyCommand(), a.pluginAddCommand(), a.pluginListCommand(), a.pluginShowCommand(), a.pluginRemoveCommand())
}

// withRegistry is the body of a command that needs the registry and no more.
func (a *app) withRegistry(run func(ctx context.Context, r *registry.Registry, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := a.service(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), s.Registry, args)
	}
}

func (a *app) pluginAddCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "add DIR",
		Short: "Put a copy of the plugins in a folder into the store, so that protocols can name them",
		Long: "Put a copy of the plugin in a folder into the store, so that protocols can name it.\n\n" +
			"A plugin is trusted code: it runs with your rights, here and on every worker that uses this store.",
		Args: cobra.ExactArgs(1),
		RunE: a.withRegistry(func(ctx context.Context, r *registry.Registry, args []string) error {
			draft, err := r.Build(ctx, args[0], a.log)
			if err != nil {
				return err
			}
			defer draft.Close()
			entries, err := r.Add(ctx, draft)
			if err != nil {
				return err
			}
			added := struct {
				registry.Entry
				More []registry.Entry `json:"more,omitempty"`
			}{entries[0], entries[1:]}
			return a.print(added, func(w io.Writer) {
				for _, entry := range entries {
					fmt.Fprintf(w, "Added the %s %s, with digest %.12s.\n", entry.Info.Kind, entry, entry.Digest)
				}
			})
		}),
	}
}

func (a *app) pluginListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the built-in and the added plugins",
		Args:  cobra.NoArgs,
		RunE: a.withRegistry(func(ctx context.Context, r *registry.Registry, _ []string) error {
			entries, err := r.List(ctx)
			if err != nil {
				return err
			}
			return a.print(entries, func(w io.Writer) {
				table := newColumns(w)
				fmt.Fprintln(table, "KIND\tPLUGIN\tMODELS\tDIGEST\tSUMMARY")
				for _, e := range entries {
					digest := e.Digest
					if e.Builtin {
						digest = "built in"
					}
					fmt.Fprintf(table, "%s\t%s\t%s\t%.12s\t%s\n", e.Info.Kind, e, modelsOf(e), digest, plain(e.Info.Summary))
				}
				table.Flush()
			})
		}),
	}
}

func modelsOf(e registry.Entry) string {
	if len(e.Info.Models) == 0 {
		return "any"
	}
	return plain(strings.Join(e.Info.Models, ", "))
}

func (a *app) pluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME[@VERSION]",
		Short: "Take one version of a plugin, or all of them, out of the store",
		Args:  cobra.ExactArgs(1),
		RunE: a.withRegistry(func(ctx context.Context, r *registry.Registry, args []string) error {
			removed, err := r.Remove(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(removed, func(w io.Writer) {
				for _, entry := range removed {
					fmt.Fprintf(w, "Removed %s.\n", entry)
				}
			})
		}),
	}
}
