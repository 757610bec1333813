package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/core/record"
)

func (a *app) checkCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Find damage in the store, and rebuild what can be derived",
		Long:  "Check reads every document and blob of the store. It exits with 1 if any damage remains. Runs may be going on.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			check := s.Records.Check
			if repair {
				check = s.Records.Repair
			}
			damages, err := check(cmd.Context())
			if err != nil {
				return err
			}
			remaining := len(slices.DeleteFunc(slices.Clone(damages), func(d record.Damage) bool { return d.Repaired }))
			err = a.print(map[string]any{"sound": remaining == 0, "damage": damages}, func(w io.Writer) { printDamage(w, damages, remaining) })
			if err == nil && remaining > 0 {
				err = fmt.Errorf("the store is damaged, in %d of its records", remaining)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "rebuild rules, certificates and the list of runs, and drop damaged entries of the cache")
	return cmd
}

func printDamage(w io.Writer, damages []record.Damage, remaining int) {
	for _, d := range damages {
		if d.Repaired {
			fmt.Fprintf(w, "Repaired %s: %s.\n", d.Key, d.Problem)
		} else {
			fmt.Fprintf(w, "%s: %s; %s.\n", d.Key, d.Problem, d.Remedy)
		}
	}
	if remaining == 0 {
		fmt.Fprintln(w, "The store is sound.")
	}
}
