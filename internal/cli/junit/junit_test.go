package junit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplitTellsJavasWordsFromJUnits(t *testing.T) {
	for line, want := range map[string]string{
		"-ea -e junit-vintage":                        "-ea | -e junit-vintage",
		"-p com.example -cp lib -m A#b":               "-cp lib | -p com.example -m A#b",
		"--add-opens a/b=C --add-opens=d/e=F -c A":    "--add-opens a/b=C --add-opens=d/e=F | -c A",
		"@java.args --details=tree @junit.args":       "@java.args | --details=tree @junit.args",
		"--classpath=lib -javaagent:a.jar -Xmx1g -Dx": "--class-path=lib -javaagent:a.jar -Xmx1g -Dx | ",
		"-d folder -da:com.example...":                "-da:com.example... | -d folder",
	} {
		java, junit := Split(strings.Fields(line))
		assert.Equal(t, want, strings.Join(java, " ")+" | "+strings.Join(junit, " "))
	}
}

func TestClassPathIsScannedOnlyWhenNothingIsSelected(t *testing.T) {
	for line, want := range map[string]string{
		"":                     "execute --scan-classpath",
		"-t fast --fail-fast":  "execute -t fast --fail-fast --scan-classpath",
		"--reports-dir out":    "execute --reports-dir out --scan-classpath",
		"A B#c --details none": "execute --select-class=A --select-method=B#c --details none",
		"execute -p com":       "execute -p com",
		"engines":              "engines",
	} {
		assert.Equal(t, want, strings.Join(consoleArgs(strings.Fields(line), true)[1:], " "))
	}
}
