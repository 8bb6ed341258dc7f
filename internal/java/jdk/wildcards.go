package jdk

import (
	"os"
	"path/filepath"
)

// ExpandClassPath replaces wildcards by the jars they stand for. As in java, one that matches nothing stays.
func ExpandClassPath(classPath []string) []string {
	var expanded []string
	for _, entry := range classPath {
		if jars := wildcardJars(entry); len(jars) > 0 {
			expanded = append(expanded, jars...)
		} else {
			expanded = append(expanded, entry)
		}
	}
	return expanded
}

func wildcardJars(entry string) []string {
	dir, name := filepath.Split(entry)
	if name != "*" {
		return nil
	}
	files, _ := os.ReadDir(dir + ".") // a class path may name folders that are not there
	var jars []string
	for _, file := range files {
		if extension := filepath.Ext(file.Name()); extension == ".jar" || extension == ".JAR" {
			jars = append(jars, dir+file.Name())
		}
	}
	return jars
}
