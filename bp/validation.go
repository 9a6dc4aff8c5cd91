package bp

import "math"

// A validator measures held-out samples after each epoch, and keeps the best weights.
type validator struct {
	*team
	of                  *run
	best, failures      *float64
	weights, statistics []float32
}

func newValidator(r *run, g grader) *validator {
	return &validator{
		team: newTeam(r.net, r.Validation.Len(), r.Threads, g, false), of: r,
		best: r.scalar("validation_best", math.MaxFloat64), failures: r.scalar("validation_failures", 0),
		weights: r.vector("best_weights"), statistics: r.array("best_statistics", len(r.net.statistics)),
	}
}

// exhausted measures the net, and reports whether it has failed to improve for too long.
func (v *validator) exhausted() bool {
	r := v.of
	loss, err := v.sweep(r.Validation, (*worker).measure)
	if err != nil {
		r.err = err
		return true
	}
	r.progress.ValidationError = r.errorOf(loss / float64(r.Validation.Len()) * float64(r.Batch))
	switch {
	case loss < *v.best:
		*v.best, *v.failures = loss, 0
		copy(v.weights, v.net.weights)
		copy(v.statistics, v.net.statistics)
	case loss > *v.best:
		*v.failures++
	}
	return *v.failures >= float64(r.Patience)
}

func (v *validator) restoreBest() {
	if *v.best < math.MaxFloat64 {
		copy(v.net.weights, v.weights)
		copy(v.net.statistics, v.statistics)
	}
}
