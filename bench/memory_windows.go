package main

import (
	"math"
	"os"
)

// peakMegabytes is not measured on Windows, where every bound on memory then reads as missed.
func peakMegabytes(*os.ProcessState) float64 { return math.NaN() }
