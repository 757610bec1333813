package cli

import (
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/suffice-acq/suffice/internal/app/server"
)

func (a *app) serveCommand() *cobra.Command {
	var options server.Options
	var works bool
	cmd := &cobra.Command{
		Use:   "serve [PROTOCOL...]",
		Short: "Serve the dashboard and the HTTP API",
		Long: `Callers may run the given protocols, or those in the given folders, on live cases and on files within --data-root.
A case that arrives unasked, as a scan does at the MRD link, becomes a run of the protocol that it names.
Callers need the token: $SUFFICE_TOKEN, or else the file "token" in the home.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			options.Protocols, options.Token, options.Logger = args, os.Getenv("SUFFICE_TOKEN"), a.logAsJSON()
			s, err := a.service(ctx)
			if err != nil {
				return err
			}
			site, err := server.Listen(ctx, s, options)
			if err == nil {
				_, err = s.Engine(ctx)
			}
			if err == nil && works {
				err = s.Work(ctx, "")
			}
			if err != nil {
				return err
			}
			go func() {
				if err := s.TakeUp(ctx); err != nil && ctx.Err() == nil {
					options.Logger.Error("some open runs could not be taken up", "error", err)
				}
			}()
			go s.Stand(ctx, site.Protocols, options.Logger)
			options.Logger.Info("serving", "url", site.URL)
			if err := a.announce(site); err != nil {
				return err
			}
			return site.Serve(ctx)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:8642", "address to listen on")
	flags.StringArrayVar(&options.DataRoots, "data-root", nil, "folder whose files callers may name; may be repeated")
	flags.StringSliceVar(&options.Hosts, "allow-host", nil, "further names by which callers reach this server")
	flags.StringVar(&options.Certificate, "tls-cert", "", "PEM certificate, to serve HTTPS")
	flags.StringVar(&options.Key, "tls-key", "", "its PEM key")
	flags.BoolVar(&options.PlainHTTP, "plain-http", false, "listen beyond loopback without TLS, as behind a proxy that has it")
	flags.StringVar(&options.TemporalUI, "temporal-ui", "", "also serve Temporal's UI, read-only; give another address as --temporal-ui=ADDRESS")
	flags.Lookup("temporal-ui").NoOptDefVal = "127.0.0.1:8643"
	flags.BoolVar(&works, "worker", true, "also do the work; with --worker=false it goes to other workers while there are any")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

// announce shows the token only on a terminal: anything else may be a log.
func (a *app) announce(site *server.Server) error {
	return a.print(map[string]string{"url": site.URL, "token_file": site.TokenFile}, func(w io.Writer) {
		link := site.URL
		if term.IsTerminal(int(os.Stdout.Fd())) {
			link += "/#token=" + url.PathEscape(site.Token)
		}
		fmt.Fprintln(w, "Dashboard:", link)
		if site.TokenFile != "" {
			fmt.Fprintln(w, "The token is in", site.TokenFile)
		}
	})
}

// logAsJSON makes all that a standing process prints, for Temporal and for plugins too, lines of JSON.
func (a *app) logAsJSON() *slog.Logger {
	logger := slog.New(slog.NewJSONHandler(a.log, nil))
	a.logger = slog.New(slog.NewJSONHandler(a.log, &slog.HandlerOptions{Level: slog.LevelWarn}))
	a.pluginLog = slog.NewLogLogger(logger.With("source", "plugin").Handler(), slog.LevelInfo).Writer()
	return logger
}
