package roots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
)

// collections lists the packages whose fields are the inside of a collection.
var collections = []string{
	"java.util.", "scala.collection.", "kotlin.collections.", "com.google.common.collect.", "com.google.common.cache.",
	"com.github.benmanes.caffeine.", "it.unimi.dsi.fastutil.", "org.eclipse.collections.",
}

// ofTheJDK takes a class's name.
func ofTheJDK(name string) bool {
	return hasPrefix(name, "java.", "javax.", "jdk.", "sun.", "com.sun.")
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// className turns a descriptor into a name that is the same in every run.
func className(descriptor string) string {
	switch {
	case descriptor == "":
		return "<a class that was just loaded>"
	case descriptor[0] == '[':
		return className(descriptor[1:]) + "[]"
	case len(descriptor) == 1:
		return rules.NameOf(descriptor[0])
	}
	name, _, _ := strings.Cut(descriptor[1:len(descriptor)-1], ".") // a hidden class's address follows
	if outer, _, isLambda := strings.Cut(name, "$$Lambda"); isLambda {
		name = outer + "$$Lambda"
	}
	return strings.ReplaceAll(name, "/", ".")
}

func (j *javaHeap) Type(index int32) string { return j.class(j.heap.Objects[index].Type).name }

func (j *javaHeap) Steps(_, parent int32, children []int32) []leaks.Step {
	object, steps := j.heap.Objects[parent], make([]leaks.Step, len(children))
	// The search met the children in the order of the edges.
	for e, i := object.Edges, 0; e != 0 && i < len(children); e = j.heap.Edges[e].Next {
		if edge := j.heap.Edges[e]; edge.To == children[i] {
			steps[i] = j.step(object.Type, edge)
			i++
		}
	}
	return steps
}

func (j *javaHeap) step(class int32, edge leaks.Edge) leaks.Step {
	switch edge.Label {
	case threadLocalValue:
		return leaks.Step{Text: ".<thread local>"}
	case -1:
		return leaks.Step{Text: leaks.Item}
	}
	field := j.field(class, edge.Label)
	owner := j.class(field.Class).name
	step := leaks.Step{Text: "." + field.Name, Owner: owner}
	switch {
	case hasPrefix(owner, collections...) && !strings.HasPrefix(owner, "java.util.logging.") && owner != "java.util.concurrent.ThreadPoolExecutor":
		return leaks.Step{Text: leaks.Item}
	case owner == "java.lang.reflect.Proxy" || standsForHandle(owner, field.Name):
		return leaks.Step{}
	case owner == "java.lang.ref.Reference":
		return leaks.Step{Text: ".<soft reference>"}
	case strings.HasSuffix(owner, "$$Lambda"):
		return leaks.Step{Text: ".<lambda in " + strings.TrimSuffix(owner, "$$Lambda") + ">", Owner: owner}
	case j.heap.Objects[edge.To].Type == class:
		step.Text += "…"
	}
	if !ofTheJDK(owner) {
		step.Whose = owner
	}
	return step
}

// standsForHandle reports whether a field is the bridge's own way from what the program holds to its handle.
func standsForHandle(owner, field string) bool {
	return field == "python$" || field == "python" && strings.HasPrefix(owner, "org.jpy.") ||
		hasPrefix(owner, "org.jpy.PyProxyHandler", "org.jpy.PyDictWrapper", "org.jpy.PyListWrapper", "org.jpy.Items")
}

func (j *javaHeap) local(root *jni.HeapRoot) string {
	class := j.methods[root.Method]
	method, descriptor := j.walked.MethodName(root.Method)
	name := cmp.Or(j.variable(class, method, descriptor, root), fmt.Sprintf("<variable %d>", root.Index))
	return "local " + j.class(class).name + "." + method + "()." + name
}

var variableName = interop.Static{
	Class: "org.jpy.LocalNames", Name: "find", Signature: "(Ljava/lang/Class;" + jni.StringType + "II)" + jni.StringType,
}

// variable returns the name of a local variable, if its class file has it. JVMTI tells that only to an agent that starts with the JVM.
func (j *javaHeap) variable(class int32, method, descriptor string, root *jni.HeapRoot) (name string) {
	_ = j.border.InJava(func(env jni.Env) bool { // it merely stays without a name
		key := env.NewString(method + descriptor)
		if key == 0 || class == 0 {
			return false
		}
		found, ok := j.border.CallStatic(env, variableName, jni.Value(j.walked.Class(class)), jni.Value(key), jni.Value(root.Index), jni.Value(root.Location))
		if ok {
			name = env.String(found.Ref())
		}
		return ok
	})
	return name
}
