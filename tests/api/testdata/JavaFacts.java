import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.ToolProvider;

/**
 * Prints, one fact a line, what source code and compiled code can rely on in some packages of a
 * jar. It asks the compiler, so no class of the jar is run.
 */
public final class JavaFacts {
  /** A release leaves out what it inherits from the JDK, since that varies with the JDK. */
  private static final boolean RELEASE = Boolean.getBoolean("release");

  private final Elements elements;
  private final Types types;

  private JavaFacts(JavacTask compiler) {
    elements = compiler.getElements();
    types = compiler.getTypes();
  }

  /** Takes the jar, the class path of what it needs, and the packages. */
  public static void main(String[] args) throws IOException {
    List<String> options = List.of("-proc:none", "-cp", args[0] + ":" + args[1]);
    JavaFacts facts =
        new JavaFacts(
            (JavacTask)
                ToolProvider.getSystemJavaCompiler()
                    .getTask(null, null, null, options, null, null));
    for (String name : List.of(args).subList(2, args.length)) {
      PackageElement found = facts.elements.getPackageElement(name);
      if (found != null) {
        ElementFilter.typesIn(found.getEnclosedElements()).forEach(facts::describe);
      }
    }
    try (JarFile jar = new JarFile(args[0])) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().startsWith("META-INF/services/")) {
          new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8)
              .lines()
              .forEach(provider -> say(entry, "names " + provider));
        }
      }
    }
  }

  private void describe(TypeElement type) {
    if (!isOffered(type)) {
      return;
    }
    System.out.println(type);
    boolean isClass = type.getKind() == ElementKind.CLASS;
    List<TypeMirror> variables = type.getTypeParameters().stream().map(Element::asType).toList();
    say(type, rename("is a " + access(type) + type.getKind() + declare(variables), variables, "C"));
    describeSupertypes(type, type.asType(), variables);
    boolean constructible =
        ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
            .anyMatch(JavaFacts::isOffered);
    boolean open =
        (type.getKind().isInterface() || isClass && constructible)
            && !has(type, Modifier.FINAL)
            && !has(type, Modifier.SEALED);
    if (open) {
      say(type, "can be extended");
    }
    if (isClass && constructible && !has(type, Modifier.ABSTRACT)) {
      say(type, "can be instantiated");
    }
    if (type.getKind() == ElementKind.RECORD) {
      say(
          type,
          "has the components "
              + join(type.getRecordComponents().stream().map(Element::getSimpleName)));
    }
    if (type.getKind() == ElementKind.ANNOTATION_TYPE) {
      describeAnnotation(type);
    }
    List<? extends Element> members = elements.getAllMembers(type);
    for (Element member : members) {
      if (member instanceof ExecutableElement method && open && isLeftToDo(type, method, members)) {
        say(type, "needs " + erasure(method));
      }
      boolean inheritedFromJdk = !elements.getModuleOf(member).isUnnamed();
      if (!isOffered(member) || RELEASE && inheritedFromJdk) {
        continue;
      }
      if (member instanceof ExecutableElement method) {
        describeMethod(type, method, open, variables);
      } else if (member instanceof VariableElement field) {
        describeField(type, field, variables);
      }
    }
    ElementFilter.typesIn(type.getEnclosedElements()).forEach(this::describe);
  }

  private void describeSupertypes(TypeElement type, TypeMirror below, List<TypeMirror> variables) {
    for (TypeMirror above : types.directSupertypes(below)) {
      Element element = types.asElement(above);
      if (isOffered(element)) {
        say(type, rename("is a " + above, variables, "C"));
      }
      if (!RELEASE || elements.getModuleOf(element).isUnnamed()) {
        describeSupertypes(type, above, variables);
      }
    }
  }

  private static void describeAnnotation(TypeElement type) {
    Retention retention = type.getAnnotation(Retention.class);
    say(type, "has the retention " + (retention == null ? "CLASS" : retention.value()));
    Target target = type.getAnnotation(Target.class);
    if (target == null) {
      say(type, "goes on any declaration");
    } else {
      Stream.of(target.value()).forEach(place -> say(type, "goes on " + place));
    }
    say(type, type.getAnnotation(Inherited.class) == null ? "is not inherited" : "is inherited");
  }

  private void describeField(TypeElement type, VariableElement field, List<TypeMirror> variables) {
    String name = type + "." + field.getSimpleName();
    TypeMirror held = types.asMemberOf((DeclaredType) type.asType(), field);
    say(name, rename("is a " + access(field) + held, variables, "C"));
    if (field.getConstantValue() != null) {
      say(name, "= " + elements.getConstantExpression(field.getConstantValue()));
    }
    if (!has(field, Modifier.FINAL)) {
      say(name, "can be set");
    }
  }

  private void describeMethod(
      TypeElement type, ExecutableElement method, boolean open, List<TypeMirror> variables) {
    String name = type + "." + erasure(method);
    ExecutableType seen = (ExecutableType) types.asMemberOf((DeclaredType) type.asType(), method);
    String checked =
        join(seen.getThrownTypes().stream().filter(this::isChecked).map(Object::toString).sorted());
    String signature =
        "is "
            + access(method)
            + (declare(seen.getTypeVariables()) + " " + seen.getReturnType()).strip()
            + (" (" + join(seen.getParameterTypes().stream()) + ")")
            + (checked.isEmpty() ? "" : " throws " + checked);
    say(name, rename(rename(signature, seen.getTypeVariables(), "T"), variables, "C"));
    if (method.isVarArgs()) {
      say(name, "takes varargs");
    }
    if (open
        && method.getKind() == ElementKind.METHOD
        && !has(method, Modifier.STATIC)
        && !has(method, Modifier.FINAL)) {
      say(name, "can be overridden");
    }
    if (method.getDefaultValue() != null) {
      say(name, "defaults to " + method.getDefaultValue());
    }
  }

  /**
   * Tells whether whoever extends the type, or uses it as an annotation, must supply the method.
   */
  private boolean isLeftToDo(
      TypeElement type, ExecutableElement method, List<? extends Element> members) {
    return has(method, Modifier.ABSTRACT)
        && method.getDefaultValue() == null
        && ElementFilter.methodsIn(members).stream()
            .noneMatch(
                other -> !has(other, Modifier.ABSTRACT) && elements.overrides(other, method, type));
  }

  private boolean isChecked(TypeMirror thrown) {
    return Stream.of("java.lang.RuntimeException", "java.lang.Error")
        .noneMatch(name -> types.isSubtype(thrown, elements.getTypeElement(name).asType()));
  }

  /** Returns the name and the parameters by which compiled code finds a method. */
  private String erasure(ExecutableElement method) {
    Stream<TypeMirror> erased = method.getParameters().stream().map(p -> types.erasure(p.asType()));
    return method.getSimpleName() + "(" + join(erased) + ")";
  }

  private static String declare(List<? extends TypeMirror> variables) {
    Stream<String> bounded =
        variables.stream().map(v -> v + " extends " + ((TypeVariable) v).getUpperBound());
    return variables.isEmpty()
        ? ""
        : "<" + join(bounded).replaceAll(" extends java.lang.Object\\b(?!&)", "") + ">";
  }

  /** Numbers the type variables, since programs cannot see their names. */
  private static String rename(String text, List<? extends TypeMirror> variables, String prefix) {
    for (int i = 0; i < variables.size(); i++) {
      text = text.replaceAll("(?<![.#])\\b" + variables.get(i) + "\\b", "#" + prefix + i);
    }
    return text;
  }

  private static String access(Element element) {
    return (has(element, Modifier.PUBLIC) ? "public " : "protected ")
        + (has(element, Modifier.STATIC) ? "static " : "");
  }

  private static boolean isOffered(Element element) {
    return has(element, Modifier.PUBLIC) || has(element, Modifier.PROTECTED);
  }

  private static boolean has(Element element, Modifier modifier) {
    return element.getModifiers().contains(modifier);
  }

  private static String join(Stream<?> items) {
    return items.map(Object::toString).collect(Collectors.joining(", "));
  }

  private static void say(Object subject, String fact) {
    System.out.println(subject + " " + fact);
  }
}
