package typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.gojpy.Bridge;
import org.gojpy.ByValue;
import org.jpy.PyObject;
import org.junit.jupiter.api.Test;

/** Random nested values go to Python and come back unchanged. */
class RoundTripTest extends Base {
  record Scalars(
      boolean truth,
      byte tiny,
      char unit,
      Short small,
      int whole,
      Long wide,
      float single,
      double real,
      String text,
      BigInteger big,
      BigDecimal exact,
      DayOfWeek constant,
      UUID id,
      LocalDate day,
      LocalTime time,
      LocalDateTime local,
      OffsetDateTime offset,
      Instant instant,
      Duration span) {}

  record Key(String name, List<Long> path, Set<Integer> tags) {}

  record Tree(
      Scalars scalars,
      List<Long> numbers,
      Set<Key> keys,
      Optional<Tree> next,
      List<Optional<String>> gaps,
      Map<String, List<Tree>> named,
      Map<Key, Map<LocalDate, Double>> series) {}

  record Arrayed(Tree[] trees, long[][] grid, byte[] bytes, double[] reals) {
    Object[] parts() {
      return new Object[] {trees, grid, bytes, reals};
    }
  }

  @ByValue
  interface Echo {
    Arrayed echo(Arrayed value);
  }

  private static final long[] EDGES = {
    0, 1, -1, 127, 128, 1L << 31, Long.MIN_VALUE, Long.MAX_VALUE
  };
  private static final double[] REALS = {
    -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };
  private static final String UNITS = "\0\1a'é€\ud83d\ude00\udc00\n";

  private Random random;

  private <T> List<T> some(Supplier<T> item) {
    return Stream.generate(item).limit(random.nextInt(4)).toList();
  }

  private <K, V> Map<K, V> map(Supplier<K> key, Supplier<V> value) {
    Map<K, V> made = new HashMap<>();
    some(key).forEach(each -> made.put(each, value.get()));
    return made;
  }

  private <T> T maybe(Supplier<T> item) {
    return random.nextInt(3) == 0 ? null : item.get();
  }

  private long whole() {
    return random.nextBoolean()
        ? EDGES[random.nextInt(EDGES.length)]
        : random.nextLong() >> random.nextInt(64);
  }

  private double real() {
    return random.nextBoolean()
        ? REALS[random.nextInt(REALS.length)]
        : Double.longBitsToDouble(random.nextLong());
  }

  private String text() {
    return String.join("", some(() -> "" + UNITS.charAt(random.nextInt(UNITS.length()))));
  }

  private LocalDate day() {
    return LocalDate.ofEpochDay(random.nextInt(-719_000, 2_900_000));
  }

  private LocalTime time() {
    return LocalTime.ofNanoOfDay(1000 * random.nextLong(86_400_000_000L));
  }

  private BigInteger big() {
    return BigInteger.valueOf(whole()).shiftLeft(random.nextInt(3) * 50);
  }

  private Scalars scalars() {
    return new Scalars(
        random.nextBoolean(),
        (byte) whole(),
        (char) whole(),
        maybe(() -> (short) whole()),
        (int) whole(),
        maybe(this::whole),
        (float) real(),
        real(),
        maybe(this::text),
        big(),
        new BigDecimal(big(), random.nextInt(-40, 40)),
        DayOfWeek.of(random.nextInt(1, 8)),
        new UUID(whole(), whole()),
        day(),
        time(),
        day().atTime(time()),
        day().atTime(time()).atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-64_800, 64_801))),
        day().atTime(time()).toInstant(ZoneOffset.UTC),
        Duration.ofSeconds(whole() >> 20, 1000L * random.nextInt(1_000_000)));
  }

  private Key key() {
    return new Key(text(), some(this::whole), new HashSet<>(some(() -> (int) whole())));
  }

  private Tree tree(int depth) {
    return new Tree(
        maybe(this::scalars),
        some(() -> maybe(this::whole)),
        new HashSet<>(some(this::key)),
        Optional.ofNullable(depth == 0 ? null : maybe(() -> tree(depth - 1))),
        some(() -> Optional.ofNullable(maybe(this::text))),
        depth == 0 ? Map.of() : map(this::text, () -> some(() -> tree(depth - 1))),
        map(this::key, () -> map(this::day, this::real)));
  }

  @Test
  void randomValuesComeBackUnchanged() {
    // The check shows that nothing has stayed a Java object, which would come back whatever it was.
    Echo proxy =
        implement(
            Echo.class,
            """
            import jpy
            def check(value):
                assert not isinstance(value, jpy.JType), value
                if isinstance(value, (dict, list, tuple, set, frozenset)):
                    for part in value.items() if isinstance(value, dict) else value: check(part)
            def echo(value):
                check(value)
                return value
            """);
    Echo function = Bridge.function(Echo.class, python.get("echo", PyObject.class));
    Echo variable =
        value -> {
          python.set("value", value);
          return python.eval("echo(value)._asdict()", Arrayed.class);
        };
    for (int seed = 0; seed < 150; seed++) {
      random = new Random(seed);
      Arrayed value =
          new Arrayed(
              some(() -> tree(2)).toArray(Tree[]::new),
              some(() -> some(this::whole).stream().mapToLong(n -> n).toArray())
                  .toArray(long[][]::new),
              big().toByteArray(),
              some(this::real).stream().mapToDouble(x -> x).toArray());
      Arrayed back = List.of(proxy, function, variable).get(seed % 3).echo(value);
      assertArrayEquals(value.parts(), back.parts(), "seed " + seed);
    }
  }
}
