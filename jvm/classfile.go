package jvm

import (
	"encoding/binary"
	"slices"
)

// This package needs two small classes and has no jar, so it writes their class files (JVM specification,
// chapter 4).
const (
	handlerName        = "org/gojpy/jvm/GoHandler"
	exceptionName      = "org/gojpy/jvm/GoException"
	handleField        = "handle"
	invokeSignature    = "(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;"
	exceptionSignature = "(Ljava/lang/String;Ljava/lang/Throwable;)V"
)

// handlerClass is:
//
//	public final class GoHandler implements InvocationHandler, Runnable {
//		private transient long handle;
//		public native Object invoke(Object proxy, Method method, Object[] args);
//		public native void run(); // forgets the handle
//	}
func handlerClass() []byte {
	var p constantPool
	return p.holderClass(handlerName, "java/lang/Object",
		[]string{"java/lang/reflect/InvocationHandler", "java/lang/Runnable"},
		p.member(publicModifier|nativeModifier, "invoke", invokeSignature),
		p.member(publicModifier|nativeModifier, "run", "()V"))
}

// exceptionClass is:
//
//	public final class GoException extends RuntimeException {
//		private transient long handle;
//		private GoException(String message, Throwable cause) { super(message, cause); }
//	}
func exceptionClass() []byte {
	const (
		super                                          = "java/lang/RuntimeException"
		aload0, aload1, aload2, invokespecial, vreturn = 0x2a, 0x2b, 0x2c, 0xb7, 0xb1
		maxStack, maxLocals                            = 3, 3
	)
	var p constantPool
	code := slices.Concat([]byte{aload0, aload1, aload2, invokespecial}, p.method(super, constructorName, exceptionSignature), []byte{vreturn})
	body := slices.Concat(u2(maxStack), u2(maxLocals), u4(len(code)), code, table(), table())
	attribute := slices.Concat(p.text("Code"), u4(len(body)), body)
	return p.holderClass(exceptionName, super, nil, p.member(privateModifier, constructorName, exceptionSignature, attribute))
}

// constantPool collects constants. The methods that add one return its encoded index.
type constantPool [][]byte

func (p *constantPool) add(tag byte, parts ...[]byte) []byte {
	*p = append(*p, append([]byte{tag}, slices.Concat(parts...)...))
	return u2(len(*p))
}

func (p *constantPool) text(ascii string) []byte { return p.add(1, u2(len(ascii)), []byte(ascii)) }
func (p *constantPool) class(name string) []byte { return p.add(7, p.text(name)) }

func (p *constantPool) method(class, name, signature string) []byte {
	return p.add(10, p.class(class), p.add(12, p.text(name), p.text(signature)))
}

func (p *constantPool) member(modifiers int, name, descriptor string, attributes ...[]byte) []byte {
	return slices.Concat(u2(modifiers), p.text(name), p.text(descriptor), table(attributes...))
}

// holderClass returns a public final class whose one field is a handle.
func (p *constantPool) holderClass(name, super string, interfaces []string, methods ...[]byte) []byte {
	const magic, java17 = 0xCAFEBABE, 61
	var implemented [][]byte
	for _, name := range interfaces {
		implemented = append(implemented, p.class(name))
	}
	body := slices.Concat(u2(publicModifier|finalModifier), p.class(name), p.class(super), table(implemented...),
		table(p.member(privateModifier|transientModifier, handleField, "J")), table(methods...), table())
	return slices.Concat(u4(magic), u2(0), u2(java17), u2(len(*p)+1), slices.Concat(*p...), body)
}

func table(entries ...[]byte) []byte { return append(u2(len(entries)), slices.Concat(entries...)...) }

func u2(n int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(n)) }
func u4(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
