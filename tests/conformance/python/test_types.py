"""Java types in Python: their shape, their resolution, and the hooks on them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import NO_MATCH, differs, fixture_type, jpy, new, raises_exactly

Object = jpy.get_type("java.lang.Object")
Members = fixture_type("Members")


def lazy(name, resolve=True):
    return jpy.get_type("fixtures.Lazy$" + name, resolve)


def test_a_type_knows_its_class():
    assert (Members.__module__, Members.__name__, Members.jclassname) == ("fixtures", "Members", "fixtures.Members")
    assert type(Members.jclass) is jpy.get_type("java.lang.Class")
    assert Members.jclass.getName() == "fixtures.Members"


def test_the_sole_base_is_the_superclass():
    assert Members.__mro__ == (Members, Object, jpy.JType, object)
    assert jpy.get_type("java.util.ArrayList").__bases__ == (jpy.get_type("java.util.AbstractList"),)
    assert jpy.get_type("java.util.List").__bases__ == jpy.get_type("[I").__bases__ == (Object,)
    assert jpy.get_type("int").__bases__ == (jpy.JType,)


def test_jtype_is_an_ancestor_and_not_the_metaclass():
    assert isinstance(Members(), jpy.JType)
    assert isinstance(Members, type) and not isinstance(Members, jpy.JType)


def test_types_cannot_be_changed():
    with pytest.raises((TypeError, AttributeError)):
        Members.CONSTANT = 8
    with pytest.raises((TypeError, AttributeError)):
        Members.added = 1
    assert Members.CONSTANT == 7


def test_resolution_fills_the_dict():
    unresolved = lazy("Unresolved", False)
    assert jpy.types["fixtures.Lazy$Unresolved"] is unresolved
    assert "method" not in vars(unresolved)
    assert lazy("Unresolved") is unresolved
    assert {"__jinit__", "method", "toString"} <= set(vars(unresolved))


def test_types_in_signatures_are_resolved_by_their_instances():
    naming = lazy("Naming")
    named = jpy.types["fixtures.Lazy$Named"]
    assert "value" not in vars(named)
    assert naming.named().value() == 1
    assert "value" in vars(named)


@differs("resolve-on-use")
def test_an_unresolved_type_has_its_statics_and_constructors():
    unresolved = lazy("OnUse", False)
    assert unresolved.value() == 1
    assert isinstance(unresolved(), unresolved)


@differs("resolve-on-use")
def test_no_thread_sees_half_a_type(monkeypatch):
    seen = []
    reader = threading.Thread(target=lambda: seen.append(hasattr(lazy("Slow"), "value")))

    def pause_once(type_, method):
        if not reader.ident:
            reader.start()
            reader.join(0.2)  # it cannot finish yet, unless it is let see the half
        return True

    monkeypatch.setitem(jpy.type_callbacks, "fixtures.Lazy$Slow", pause_once)
    lazy("Slow")
    reader.join()
    assert seen == [True]


def test_the_dict_has_all_methods_but_only_declared_fields():
    heir = lazy("Heir")
    assert {"parentMethod", "byDefault", "heirField"} <= set(vars(heir))
    assert "parentField" not in vars(heir) and "parentField" in vars(heir.__base__)
    assert (heir().parentField, heir().byDefault()) == (0, "default")
    assert [vars(lazy("MoreConstants"))[name] for name in ("INHERITED", "DECLARED")] == [1, 2]


def test_only_public_members_are_there():
    assert not hasattr(Members(), "secret") and not hasattr(Members(), "guarded")
    assert sorted(method.param_count for method in Members.__jinit__.methods) == [0, 1]


def test_methods_of_a_hidden_base_are_found():
    assert "throughBridge" not in vars(lazy("Bridged"))
    assert lazy("Bridged")().throughBridge() == "found"
    assert new("java.lang.StringBuilder", "ab").length() == 2


def test_an_instance_is_the_first_argument():
    assert Members(5).getNumber() == Members.getNumber(Members(5)) == 5


@differs("more-names")
def test_nested_classes_and_pythons_keywords_have_names():
    assert jpy.get_type("java.util.Map").Entry is jpy.get_type("java.util.Map$Entry")
    assert jpy.get_type("java.lang.System").in_ is not None


def test_a_type_without_constructors_says_so():
    with raises_exactly(RuntimeError, "no constructor found (missing JType attribute '__jinit__')"):
        new("java.util.List")


@differs("types-by-class", on_jpy="child")
def test_classes_of_one_name_stay_apart():
    first, second = fixture_type("Loaders").twin(), fixture_type("Loaders").twin()
    assert type(first) is not type(second)
    assert (first.call(), first.call(), second.call()) == (1, 2, 1)


def test_methods_describe_themselves():
    overloads = Members.twice
    assert type(overloads) is jpy.JOverloadedMethod and callable(overloads)
    assert (overloads.decl_class, overloads.name, str(overloads)) == (Members, "twice", "twice")
    (method,) = overloads.methods
    assert type(method) is jpy.JMethod
    assert (method.name, str(method), method.param_count, method.is_static) == ("twice", "twice", 1, True)
    assert method.get_param_type(0) is jpy.get_type("int")
    assert not Members.getNumber.methods[0].is_static and Members.__jinit__.methods[0].is_static


@pytest.mark.parametrize("flag", ["mutable", "output", "return"])
def test_parameter_flags_are_set_by_index(flag):
    (method,) = Members.twice.methods
    get, put = getattr(method, "is_param_" + flag), getattr(method, "set_param_" + flag)
    assert get(0) is False
    put(0, True)
    assert get(0) is True
    put(0, False)
    assert get(0) is False
    for index in (-1, 1):
        for call in (get, lambda i: put(i, True), method.get_param_type):
            with pytest.raises(IndexError):
                call(index)


def test_fields_describe_themselves():
    field = vars(Members)["number"]
    assert type(field) is jpy.JField and Members.number is field
    assert (field.name, str(field), field.is_static, field.is_final) == ("number", "number", False, False)
    assert Members.fixed.is_final


def test_a_callback_sees_each_constructor_and_method(monkeypatch):
    seen = []

    def callback(type_, method):
        seen.append((type_, method.name, method.param_count))
        return True

    monkeypatch.setitem(jpy.type_callbacks, "fixtures.Lazy$Watched", callback)
    watched = lazy("Watched")
    for name, count in [("__jinit__", 0), ("first", 1), ("second", 0), ("hashCode", 0)]:
        assert seen.count((watched, name, count)) == 1


def test_a_callback_hides_a_method(monkeypatch):
    verdicts = {"gone": False, "notify": None}
    monkeypatch.setitem(jpy.type_callbacks, "fixtures.Lazy$Censored", lambda _, m: verdicts.get(m.name, True))
    censored = lazy("Censored")
    assert not {"gone", "notify"} & set(vars(censored))
    assert censored().kept() == 2


@differs("errors-are-thrown", on_jpy="child")
def test_an_error_in_a_callback_is_raised(monkeypatch):
    monkeypatch.setitem(jpy.type_callbacks, "fixtures.Lazy$Vetoed", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lazy("Vetoed")


def test_a_translation_replaces_wrappers_of_exactly_its_type(monkeypatch):
    translated = lazy("Translated")
    monkeypatch.setitem(jpy.type_translations, translated.jclassname, lambda type_, wrapper: (type_, type(wrapper)))
    assert translated.make() == (translated, translated)
    assert type(translated()) is translated
    assert type(translated.makeSub()) is lazy("Sub")
    jpy.type_translations[translated.jclassname] = "not callable"
    assert type(translated.make()) is translated


@differs("errors-are-thrown", on_jpy="child")
def test_an_error_in_a_translation_is_raised(monkeypatch):
    monkeypatch.setitem(jpy.type_translations, "fixtures.Lazy$Translated", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lazy("Translated").make()


@differs("types-by-class")
def test_the_context_class_loader_is_asked():
    thread = jpy.get_type("java.lang.Thread").currentThread()
    original, private = thread.getContextClassLoader(), fixture_type("Loaders").exclusive()
    with pytest.raises(ValueError):
        fixture_type("Loaders$Only")
    thread.setContextClassLoader(private)
    try:
        assert fixture_type("Loaders$Only")().call() == 1
    finally:
        thread.setContextClassLoader(original)


def test_members_have_telling_reprs():
    assert repr(Members.twice) == "jpy.JOverloadedMethod(class='fixtures.Members', name='twice', methodCount=1)"
    assert repr(Members.twice.methods[0]).startswith("jpy.JMethod(name='twice', param_count=1, is_static=1")
    assert repr(Members.number).startswith("jpy.JField(name='number', is_static=0, is_final=0")


def test_an_instance_method_needs_its_receiver():
    for arguments in [(), (None,), (1,), (Object(),)]:
        with raises_exactly(RuntimeError, NO_MATCH):
            Members.getNumber(*arguments)


def test_what_has_no_instances_cannot_be_called():
    with raises_exactly(RuntimeError, "java.lang.InstantiationException: java.io.InputStream"):
        new("java.io.InputStream")
    with pytest.raises(TypeError):
        jpy.JType()


@differs("python-types")
def test_types_and_instance_methods_have_types_of_their_own():
    assert type(Members) is not type and isinstance(Members, type)
    assert type(Members.getNumber) is not jpy.JOverloadedMethod
    assert isinstance(Members.getNumber, jpy.JOverloadedMethod)


@differs("python-types", on_jpy="child")
def test_a_python_subclass_has_its_bases_constructors_and_its_own_attributes():
    class Named(Members):
        def __init__(self, name):
            super().__init__(5)
            self.name = name

    named = Named("mine")
    assert (named.name, named.getNumber(), type(Members.same(named))) == ("mine", 5, Members)


@differs("resolve-on-use", on_jpy="not run")
def test_threads_that_meet_a_type_at_once_all_get_the_same_whole_one():
    names = "ConcurrentSkipListSet CopyOnWriteArraySet LinkedBlockingDeque LinkedTransferQueue PriorityBlockingQueue"
    threads = 4
    barrier = threading.Barrier(threads, timeout=30)

    def use(name):
        barrier.wait()
        found = jpy.get_type("java.util.concurrent." + name, False)
        items = found()
        items.add("a")
        return found, found.add, items.size()

    with ThreadPoolExecutor(threads) as pool:
        for name in names.split():
            ((_, _, size),) = set(pool.map(use, [name] * threads))
            assert size == 1
