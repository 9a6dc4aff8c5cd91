// Package spread shares the work on one picture with the cores that are idle.
package spread

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// busy counts the goroutines at work in the whole process, so that
// many pictures at once do not each take memory for every core.
var busy atomic.Int64

// Map returns what do makes of each item, in order. It stops early if ctx ends.
// A panic in do is passed on to the caller, who may recover from it.
func Map[In, Out any](ctx context.Context, items []In, do func(In) Out) ([]Out, error) {
	results := make([]Out, len(items))
	var taken atomic.Int64
	var fault atomic.Pointer[any]
	work := func() {
		defer busy.Add(-1)
		defer func() {
			if caught := recover(); caught != nil {
				fault.Store(&caught)
			}
		}()
		for i := taken.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
			results[i] = do(items[i])
		}
	}
	var helpers sync.WaitGroup
	busy.Add(1)
	for i := 1; i < len(items) && busy.Load() < int64(runtime.GOMAXPROCS(0)); i++ {
		busy.Add(1)
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if caught := fault.Load(); caught != nil {
		panic(*caught)
	}
	return results, ctx.Err()
}
