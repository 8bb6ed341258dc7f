//go:build mage

package main

import "github.com/gojpy/gojpy/internal/tasks"

// Dist writes the archive, the jar, the wheel and their checksums to dist.
func Dist() error { return tasks.Dist() }

// PublishLocal puts the jar in the local Maven repository, as org.gojpy:gojpy.
func PublishLocal() error { return tasks.PublishLocal() }

// DistCheck runs compare from the archive and after go install, with empty caches and never as root.
func DistCheck() error { return tasks.DistCheck() }

// Spark runs examples/spark, through gojpy's jar and through PySpark.
func Spark() error { return tasks.Spark() }
