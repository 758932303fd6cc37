package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/capture/mlflow"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/web"
)

const defaultAddress = "127.0.0.1:8765"

func serveCommand() *cli.Command {
	const tokenHelp = "Only you are let in. On Linux that needs no token, unless other machines can reach the " +
		"address.\nOtherwise the token is SWEEP_TOKEN, or else a random one."
	return &cli.Command{
		Name:  "serve",
		Usage: "serve the dashboard and the MLflow endpoint",
		Description: tokenHelp + "\n\n" + examples(
			"sweep serve",
			"sweep serve --addr 0.0.0.0:8080",
			"MLFLOW_TRACKING_URI=http://"+defaultAddress+" python train.py",
		),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "addr", Usage: "listen on this `HOST:PORT`", Value: defaultAddress},
			dbFlag(),
		},
		Before: arguments(0, 0),
		Action: serve,
	}
}

func serve(c *cli.Context) error {
	if err := checkReadable(c); err != nil {
		return err
	}
	host, _, err := net.SplitHostPort(c.String("addr"))
	if err != nil {
		return usage("--addr must be HOST:PORT, such as %s", defaultAddress)
	}
	listener, err := net.Listen("tcp", c.String("addr"))
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}

	endpoint := mlflow.NewServer(c.Context, c.String("db"))
	mux := http.NewServeMux()
	mux.Handle("/", web.NewDashboard(c.String("db")))
	mux.Handle("/api/", endpoint)
	guard := web.NewGuard(host, listener.Addr().(*net.TCPAddr), os.Getenv("SWEEP_TOKEN"))
	server := &http.Server{
		Handler:           guard.Wrap(mux),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return c.Context },
	}

	fmt.Println("Dashboard:", guard.Link())
	fmt.Println("For MLflow:", guard.MLflowSettings())
	context.AfterFunc(c.Context, func() { _ = server.Close() })
	err = server.Serve(listener)
	return errors.Join(err, endpoint.Close())
}

// checkReadable refuses a file that is no database of ours. One that does not exist yet may come later.
func checkReadable(c *cli.Context) error {
	open := reading(func(*cli.Context, *database.Reader) error { return nil })
	err := open(c)
	if errors.Is(err, database.ErrNoDatabase) {
		return nil
	}
	return err
}
