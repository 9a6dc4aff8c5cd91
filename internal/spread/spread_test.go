package spread

import (
	"context"
	"errors"
	"testing"
)

func count(n int) (items []int) {
	for i := range n {
		items = append(items, i)
	}
	return items
}

func TestResultsKeepTheirOrder(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		squares, err := Map(t.Context(), count(n), func(i int) int { return i * i })
		if err != nil || len(squares) != n {
			t.Fatalf("%d results for %d items: %v", len(squares), n, err)
		}
		for i, square := range squares {
			if square != i*i {
				t.Fatalf("result %d is %d", i, square)
			}
		}
	}
}

func TestWorkStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	done, err := Map(ctx, count(10000), func(int) bool { cancel(); return true })
	if !errors.Is(err, context.Canceled) || done[len(done)-1] {
		t.Errorf("got %v, and the last item done: %v", err, done[len(done)-1])
	}
}

func TestPanicReachesTheCallerAndFreesItsCores(t *testing.T) {
	defer func() {
		if caught := recover(); caught != "broken" || busy.Load() != 0 {
			t.Errorf("caught %v, with %d still busy", caught, busy.Load())
		}
	}()
	_, _ = Map(t.Context(), count(100), func(int) int { panic("broken") })
}
