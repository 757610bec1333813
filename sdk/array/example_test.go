package array_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/suffice-acq/suffice/sdk/array"
)

func Example() {
	a := array.New([]float32{1, 2, 3, 4, 5, 6}, 2, 3)
	column, err := array.Values[float64](a.Transpose(1, 0).Row(2))
	fmt.Println(a, column, err)
	// Output: float32[2 3] [3 6] <nil>
}

func ExampleGet() {
	b := array.Bundle{"y": array.New([]complex64{1i, 2}, 1, 2)}
	fmt.Println(array.Get[complex128](b, "y", array.Any, 2))
	fmt.Println(array.Get[float64](b, "y"))
	// Output:
	// [(0+1i) (2+0i)] <nil>
	// [] array "y": it is complex64[1 2], where float64 is needed
}

func ExampleWriteNPZ() {
	var file bytes.Buffer
	if err := array.WriteNPZ(&file, array.Bundle{"cost": array.Ints(16, 20), "metrics": array.New([]string{"psnr"})}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(array.ReadNPZ(bytes.NewReader(file.Bytes()), int64(file.Len())))
	// Output: map[cost:int64[2] metrics:str[1]] <nil>
}
