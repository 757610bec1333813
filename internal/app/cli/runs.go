package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/input"
)

func (a *app) runsCommand() *cobra.Command {
	return group("runs", "List, show and control runs",
		a.runsListCommand(), a.runsShowCommand(), a.runsWatchCommand(), a.runsLogCommand(), a.runsMapCommand(), a.runsVerifyCommand(), a.runsTruthCommand(), a.runsDeleteCommand(),
		a.controlCommand(record.Pause, "Hold a run before its next measurement"),
		a.controlCommand(record.Resume, "Let a paused run go on"),
		a.controlCommand(record.Approve, "Confirm the stop of a run that waits for approval"),
		a.controlCommand(record.Refuse, "Refuse the stop, so that the acquisition is completed"),
		a.controlCommand(record.Stop, "End a run after the round under way; it certifies nothing"),
		a.controlCommand(record.Cancel, "End a run at once; it certifies nothing"),
	)
}

// onRun is a command whose one argument is the ID of a run.
func (a *app) onRun(name, short string, do func(ctx context.Context, s *service.Service, id string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			return do(cmd.Context(), s, args[0])
		},
	}
}

func (a *app) runsListCommand() *cobra.Command {
	var limit int
	var cursor string
	cmd := &cobra.Command{
		Use: "list", Short: "List runs, newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if limit < 1 {
				return input.Errorf("--limit must be at least 1")
			}
			s, err := a.service(cmd.Context())
			if err != nil {
				return err
			}
			runs, next, err := s.Runs(cmd.Context(), cursor, limit)
			if err != nil {
				return err
			}
			if next != "" {
				defer fmt.Fprintf(a.log, "There are more: suffice runs list --after %s\n", next)
			}
			return a.print(runs, func(w io.Writer) {
				table := newColumns(w)
				fmt.Fprintln(table, "ID\tPROTOCOL\tCASE\tSTATE\tCOST\tSTARTED")
				for _, r := range runs {
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s of %s\t%s\n", r.ID, plain(r.Protocol), plain(r.Case),
						cmp.Or(r.Outcome, r.State), record.Figure(r.Cost), record.Figure(r.FullCost), local(r.Started))
				}
				table.Flush()
			})
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 100, "the most runs to list")
	cmd.Flags().StringVar(&cursor, "after", "", "where the last page ended")
	return cmd
}

func (a *app) runsShowCommand() *cobra.Command {
	var out string
	cmd := a.onRun("show", "Show a run's rounds and its certificate", func(ctx context.Context, s *service.Service, id string) error {
		run, err := s.Run(ctx, id)
		if err != nil {
			return err
		}
		if run.Certificate != nil {
			err = a.saveRun(ctx, s, run.Certificate, out)
		} else if out != "" {
			err = input.Errorf("the run %q has not ended, so there is nothing to write to --out", id)
		}
		if err != nil {
			return err
		}
		return a.print(run, func(w io.Writer) {
			(&narrator{w: w}).tell(run)
			printRegion(ctx, w, s, run.Certificate)
			printEnding(w, run)
		})
	})
	cmd.Flags().StringVar(&out, "out", "", "folder for certificate.json, estimate.npy and sd.npy")
	return cmd
}

func (a *app) runsWatchCommand() *cobra.Command {
	return a.onRun("watch", "Follow a run until it ends", func(ctx context.Context, s *service.Service, id string) error {
		var last service.Run
		story := narrator{w: a.log}
		if err := s.Watch(ctx, id, func(run service.Run) bool { last = run; return story.tell(run) }); err != nil {
			return err
		}
		return a.print(last.Certificate, func(w io.Writer) { printEnding(w, last) })
	})
}

func (a *app) runsLogCommand() *cobra.Command {
	return a.onRun("log", "Show what plugins printed during a run", func(ctx context.Context, s *service.Service, id string) error {
		if _, err := s.Run(ctx, id); err != nil {
			return err
		}
		log, err := s.Records.Run(id).Log(ctx)
		if err != nil {
			return err
		}
		return a.print(map[string]string{"log": log}, func(w io.Writer) { fmt.Fprint(w, plain(log)) })
	})
}

func (a *app) runsDeleteCommand() *cobra.Command {
	return a.onRun("delete", "Delete a run that has ended, with its artifacts", func(ctx context.Context, s *service.Service, id string) error {
		if err := s.Delete(ctx, id); err != nil {
			return err
		}
		return a.print(map[string]string{"deleted": id}, func(w io.Writer) { fmt.Fprintf(w, "Deleted %s.\n", id) })
	})
}

func (a *app) controlCommand(command record.Command, short string) *cobra.Command {
	var by, seen string
	cmd := a.onRun(string(command), short, func(ctx context.Context, s *service.Service, id string) error {
		if err := s.ControlIn(ctx, id, seen, command, cmp.Or(by, operatorName())); err != nil {
			return err
		}
		run, err := s.Run(ctx, id)
		if err != nil {
			return err
		}
		return a.print(run, func(w io.Writer) { fmt.Fprintf(w, "The run %s has accepted: %s.\n", id, command) })
	})
	cmd.Flags().StringVar(&by, "by", "", "the name for the run's record (default: your user name)")
	cmd.Flags().StringVar(&seen, "state", "", "refuse the command unless the run is in this state")
	return cmd
}

// completeRun offers the newest runs to a shell's tab completion.
func (a *app) completeRun(cmd *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 && applyVariables(cmd.Root()) == nil {
		if s, err := a.service(cmd.Context()); err == nil {
			ids, _, _ = s.Records.RunIDs(cmd.Context(), "", 200)
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
