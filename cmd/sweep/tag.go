package main

import "github.com/urfave/cli/v2"

func tagCommand() *cli.Command {
	return &cli.Command{Name: "tag", Hidden: true}
}
