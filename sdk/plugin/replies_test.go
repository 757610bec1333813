package plugin

import (
	"math"
	"os"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

func TestReplyChecks(t *testing.T) {
	numbers := func(values ...float64) array.Array { return array.New(values) }
	c := Case{Model: "a/v1", Shape: []int{1}, Actions: []Action{{ID: 0, Cost: 0.1}, {ID: 1, Cost: 0.2}, {ID: 2, Cost: 1}}}
	choose := ChooseRequest{Case: c, Measured: Measurements{Actions: []int{2}}, Budget: 0.3}
	measure, complete := MeasureRequest{Actions: []int{1, 0}}, MeasureRequest{Actions: []int{1, 0}, Completing: true}
	measured := func(y array.Array, ids ...int) Measurements {
		return Measurements{Actions: ids, Values: array.Bundle{"y": y}}
	}
	score := ScoreRequest{References: numbers(1, 2)}
	for i, err := range []error{
		checkCase(Info{}, c), checkChoice(choose, []int{1, 0}), checkScores(score, []float64{0, math.Inf(1)}),
		checkMeasurements(measure, measured(numbers(1, 2), 1, 0)), checkMeasurements(complete, measured(numbers(1), 0)),
		checkMeasurements(complete, Measurements{}), checkPosterior(Posterior{Samples: numbers(1, 2), Estimate: array.Scalar(1.5)}),
	} {
		if err != nil {
			t.Errorf("good reply %d: %v", i, err)
		}
	}
	for name, err := range map[string]error{
		"another model":       checkCase(Info{Models: []string{"b/v1"}}, c),
		"a NaN cost":          checkCase(Info{}, Case{Model: "a/v1", Shape: []int{1}, Actions: []Action{{Cost: math.NaN()}}}),
		"no shape":            checkCase(Info{}, Case{Model: "a/v1", Actions: c.Actions}),
		"a shared ID":         checkCase(Info{}, Case{Model: "a/v1", Shape: []int{1}, Actions: []Action{{Cost: 1}, {Cost: 1}}}),
		"a taken action":      checkChoice(ChooseRequest{Case: c, Measured: choose.Measured, Budget: 9}, []int{2}),
		"an unknown action":   checkChoice(choose, []int{7}),
		"an action twice":     checkChoice(choose, []int{0, 0}),
		"another order":       checkMeasurements(measure, measured(numbers(1, 2), 0, 1)),
		"one not asked for":   checkMeasurements(complete, measured(numbers(1), 2)),
		"too few rows":        checkMeasurements(measure, measured(numbers(1), 1, 0)),
		"an infinite reading": checkMeasurements(measure, measured(numbers(1, math.Inf(1)), 1, 0)),
		"too few scores":      checkScores(score, []float64{0}),
		"a NaN score":         checkScores(score, []float64{0, math.NaN()}),
		"no samples":          checkPosterior(Posterior{}),
		"no axis of draws":    checkPosterior(Posterior{Samples: array.Scalar(1.0)}),
		"another shape":       checkPosterior(Posterior{Samples: numbers(1, 2), Estimate: numbers(1, 2)}),
		"a NaN feature":       checkPosterior(Posterior{Samples: numbers(1), Features: map[string]float64{"f": math.NaN()}}),
		"no group":            checkRecordings(ListRequest{}, []Recording{{Name: "a", Digest: "d"}}),
	} {
		if err == nil {
			t.Errorf("%s passed", name)
		}
	}
}

func TestTheMeanKeepsTypeAndShape(t *testing.T) {
	got := mean(array.New([]complex64{1, 2i, 3, 4i}, 2, 1, 2))
	if values, _ := array.Values[complex64](got); got.String() != "complex64[1 2]" || !slices.Equal(values, []complex64{2, 3i}) {
		t.Errorf("got %v: %v", got, values)
	}
}

func TestMalformedArraysAreErrors(t *testing.T) {
	for _, message := range []*pb.Array{
		{Dtype: "float64", Shape: []int64{3}}, {Dtype: "float64", Shape: []int64{1}, Offset: math.MaxUint64}, {Dtype: "float16", Shape: []int64{1}},
		{Dtype: "uint8", Shape: []int64{-1}}, {Dtype: "uint8", Shape: []int64{1 << 40, 1 << 40}}, {Dtype: "str", Shape: []int64{2}},
	} {
		_, d, _ := receive(func() (*pb.CallResponse, error) {
			return &pb.CallResponse{Chunk: &pb.Chunk{Data: make([]byte, 16)}, Result: &pb.CallResponse_Estimate{Estimate: message}}, nil
		})
		if d.err == nil {
			t.Errorf("%v was read", message)
		}
	}
}

func TestPythonSpeaksTheSameProtocol(t *testing.T) {
	var python descriptorpb.FileDescriptorSet
	encoded, err := os.ReadFile("../python/suffice/protocol.binpb")
	if err != nil || proto.Unmarshal(encoded, &python) != nil || len(python.File) == 0 {
		t.Fatal("its descriptors cannot be read", err)
	}
	for _, file := range python.File {
		if ours, err := protoregistry.GlobalFiles.FindFileByPath(file.GetName()); err != nil || !proto.Equal(protodesc.ToFileDescriptorProto(ours), file) {
			t.Errorf("%s differs; run the commands in sdk/proto/buf.gen.yaml", file.GetName())
		}
	}
}
