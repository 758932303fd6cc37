package main

import "github.com/urfave/cli/v2"

func confirmCommand() *cli.Command {
	return &cli.Command{Name: "confirm", Hidden: true}
}
