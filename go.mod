module github.com/numlens/numlens

go 1.26.0
