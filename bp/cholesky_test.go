package bp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numlens/numlens/internal/kernel"
)

func TestCholeskySolvesWhatIsPositiveDefiniteAndRefusesTheRest(t *testing.T) {
	const n = 131
	random := rand.New(rand.NewPCG(1, 2))
	factors, want := randomInputs(random, n, Shape{1, 1, 2 * n}, 0), randomInputs(random, 1, Shape{1, 1, n}, 0).Data
	matrix, b := make([]float32, n*n), make([]float32, n)
	for at := range matrix {
		matrix[at] = float32(kernel.Dot(factors.Sample(at/n), factors.Sample(at%n)))
		b[at/n] += matrix[at] * want[at%n]
	}
	c := cholesky{size: n, upper: slices.Clone(matrix)}
	if !c.factor() {
		t.Fatal("no factor")
	}
	if c.solve(b); !slices.EqualFunc(b, want, within(1e-4)) {
		t.Error("wrong solution")
	}
	matrix[100*n+100] = 0
	if c.upper = matrix; c.factor() {
		t.Error("a matrix with a zero on its diagonal was factored")
	}
}
