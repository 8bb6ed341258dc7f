package child

import "regexp"

// jniMisuse matches what -Xcheck:jni prints about native code. Its notice that a signal handler was modified is not that.
var jniMisuse = regexp.MustCompile(`(?:WARNING|FATAL ERROR) in native method.*|WARNING: JNI local refs.*|Warning: Calling other JNI functions.*`)

// JNIMisuse returns the first warning about native code that -Xcheck:jni printed, or "".
func (r Result) JNIMisuse() string { return jniMisuse.FindString(r.Output()) }
