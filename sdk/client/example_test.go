package client_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
)

func Example() {
	ctx := context.Background()
	c := &client.Client{URL: "http://127.0.0.1:8642", Token: os.Getenv("SUFFICE_TOKEN")}
	started, err := c.Start(ctx, client.Start{Protocol: "brain", Data: "scan.h5", Case: 2})
	if err != nil {
		log.Fatal(err)
	}
	for run, err := range c.Watch(ctx, started.ID) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(run.State, run.Cost, run.Outcome)
	}
}

func ExampleClient_Ask() {
	ctx := context.Background()
	c := &client.Client{URL: "http://127.0.0.1:8642", Token: os.Getenv("SUFFICE_TOKEN")}
	for {
		question, certificate, err := c.Ask(ctx, "beacon-7")
		if err != nil {
			log.Fatal(err)
		}
		if certificate != nil {
			fmt.Println(certificate.Outcome, certificate.Bounds)
			return
		}
		readings := make([]float64, len(question.Actions)) // measure each action here
		if err := c.Tell(ctx, "beacon-7", question.Round, array.Bundle{"rss": array.New(readings)}); err != nil {
			log.Fatal(err)
		}
	}
}
