package cli

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

func (a *app) compareCommand() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:   "compare PROTOCOL PROTOCOL... --data PATH",
		Short: "Compare calibrated protocols on the same unseen cases",
		Long: "Compare evaluates each protocol, and gives its differences from the first, paired case by case.\n" +
			"The intervals are at 95 %, and allow for the cases of one group being alike.",
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, files []string) (err error) {
			protocols := make([]*protocol.Protocol, len(files))
			for i, file := range files {
				if protocols[i], err = protocol.Load(file); err != nil {
					return err
				}
			}
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			var bar stageBar
			c, err := s.Compare(cmd.Context(), protocols, data, bar.show)
			bar.close()
			if err != nil {
				return err
			}
			return a.print(c, func(w io.Writer) { printComparison(w, c, files) })
		},
	}
	dataFlag(cmd, &data, true)
	return cmd
}

func printComparison(w io.Writer, c api.Comparison, files []string) {
	fmt.Fprintf(w, "%d cases in %d groups\n\n", c.Cases, c.Groups)
	table := newColumns(w)
	fmt.Fprintln(table, "Protocol\tMean cost\tValid fixed cost\tCoverage\tCleared")
	for i, p := range c.Protocols {
		fmt.Fprintf(table, "%s\t%v\t%v\t%.3f\t%s\n", plain(files[i]), conformal.Number(p.MeanCost), conformal.Number(p.ValidFixed.Cost), p.Coverage, asPercent(p.ClearedRate))
	}
	fmt.Fprintf(table, "\nMinus %s\tMean cost\tCoverage\tCleared\n", plain(files[0]))
	for i, p := range c.Protocols[1:] {
		d := p.Differences
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", plain(files[i+1]), asDifference(d.Cost), asDifference(d.Coverage), asDifference(d.ClearedRate))
	}
	table.Flush()
	fmt.Fprintln(w)
	first := c.Protocols[0]
	for i, p := range c.Protocols {
		fmt.Fprintf(w, "%s: %s\n", plain(files[i]), p.ValidFixed.Verdict)
		if p.Alpha != first.Alpha || !slices.Equal(p.Targets, first.Targets) {
			fmt.Fprintf(w, "%s makes another promise than %s, so their costs are not like for like.\n", plain(files[i]), plain(files[0]))
		}
	}
}

func asDifference(d conformal.Difference) string {
	if math.IsNaN(float64(d.Interval[0])) {
		return fmt.Sprintf("%+.3g (one group gives no interval)", d.Mean)
	}
	return fmt.Sprintf("%+.3g (%+.3g to %+.3g)", d.Mean, float64(d.Interval[0]), float64(d.Interval[1]))
}

func printValidFixed(w io.Writer, fixed conformal.FixedProtocol) {
	fmt.Fprintf(w, "\nThe cheapest valid fixed protocol with this sampler costs %v, and meets the thresholds on %s of the cases.\n",
		conformal.Number(fixed.Cost), asPercent(fixed.Coverage))
	fmt.Fprintf(w, "Its cost minus this protocol's is %s.\n%s\n", asDifference(fixed.Saving), fixed.Verdict)
}
