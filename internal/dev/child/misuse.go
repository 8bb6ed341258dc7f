package child

import "regexp"

// jniMisuse matches what -Xcheck:jni prints about native code. Its notice that a signal handler was modified is not that.
var jniMisuse = regexp.MustCompile(`(?:WARNING|FATAL ERROR) in native method.*|WARNING: JNI local refs.*|Warning: Calling other JNI functions.*`)

// JNIMisuse returns the first warning about native code that -Xcheck:jni printed, or "".
func (r Result) JNIMisuse() string { return jniMisuse.FindString(r.Output()) }

// handlerNotice matches the lines in which -Xcheck:jni says, at length, that a signal handler was modified.
var handlerNotice = regexp.MustCompile(`(?m)^(?:Warning: SIG\w+ handler modified!|Signal Handlers:| +SIG\w+: .*|  \*\*\* .*|  chained to: .*|Consider using jsig library\.)\n`)

// withoutHandlerNotices returns a JVM's output without that expected notice.
func withoutHandlerNotices(output string) string { return handlerNotice.ReplaceAllString(output, "") }
