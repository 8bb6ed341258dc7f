package org.jpy;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Loads the Go bridge that the jar carries, in a JVM that no Go program hosts. */
final class NativeLibrary {
  private static final String FILE = "libgojpy.so";
  private static final String NEEDS = "it needs Linux on x86-64 or arm64, with glibc 2.28 or newer";

  /**
   * Set once the bridge is in the process. Only a system property is seen by all class loaders. It
   * holds the process's id, because programs pass their properties on to child JVMs.
   */
  static final String LOADED = "gojpy.loaded";

  private NativeLibrary() {}

  /**
   * Unpacks and loads the library, which binds the natives.
   *
   * @throws UnsatisfiedLinkError with the cause and the remedy
   */
  static void load() {
    // An interned string is the one lock that copies of this class in other loaders share.
    synchronized (LOADED) {
      if (isLoaded()) {
        throw failure(
            "another class loader has loaded gojpy, and a process holds one bridge"
                + " (put the jar in a loader that they share, such as the server's lib folder)");
      }
      loadFromFirstUsableFolder();
    }
  }

  private static boolean isLoaded() {
    String process = System.getProperty(LOADED);
    return process != null && process.equals(Long.toString(ProcessHandle.current().pid()));
  }

  private static void loadFromFirstUsableFolder() {
    List<String> faults = new ArrayList<>();
    try {
      String hash = new String(resource(FILE + ".sha256"), StandardCharsets.US_ASCII).strip();
      if (!hash.matches("[0-9a-f]{64}")) {
        throw damaged();
      }
      int user = effectiveUser();
      for (Folder folder : folders(user, faults)) {
        try {
          folder.claim(user);
          Path library = unpack(folder.path(), hash);
          // Finds a file system that is mounted noexec. Loading gets only one try.
          if (!Files.isExecutable(library)) {
            throw new IOException("programs cannot be run from " + folder.path());
          }
          link(library);
          return;
        } catch (IOException e) {
          faults.add(e.toString());
        }
      }
    } catch (IOException e) {
      throw failure("cannot read its native library: " + e);
    }
    throw failure(
        "no private folder for its native library: "
            + String.join("; ", faults)
            + " (set XDG_CACHE_HOME to a folder that you can write to and run programs from)");
  }

  private static void link(Path library) {
    try {
      System.load(library.toString());
    } catch (UnsatisfiedLinkError e) {
      // The bridge's own refusals name no file.
      if (!String.valueOf(e.getMessage()).contains(library.getFileName().toString())) {
        throw e;
      }
      throw failure(
          "this system cannot load the native library; "
              + NEEDS
              + ", and not musl as in Alpine ("
              + e.getMessage()
              + ")");
    }
  }

  /** Returns the name of the jar's folder for this system. */
  private static String platform() {
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    if (!system.equals("Linux") || !List.of("amd64", "aarch64").contains(processor)) {
      throw failure(system + " on " + processor + " is not supported; " + NEEDS);
    }
    return "linux-" + processor.replace("aarch64", "arm64");
  }

  /** A place for the library. What lies there is run as code, so it must be closed to others. */
  private record Folder(Path path, LinkOption... links) {
    void claim(int user) throws IOException {
      if (!Files.exists(path, links)) {
        Files.createDirectories(
            path,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      Map<String, Object> facts = Files.readAttributes(path, "unix:uid,mode,isDirectory", links);
      if (!(Boolean) facts.get("isDirectory") || (Integer) facts.get("uid") != user) {
        throw new IOException(path + " is not a folder that this user owns");
      }
      if (((Integer) facts.get("mode") & 0022) != 0) {
        throw new IOException("other users can write to " + path);
      }
    }
  }

  /** Lists the same folders as the Go side's package usercache. */
  private static List<Folder> folders(int user, List<String> faults) {
    List<Folder> folders = new ArrayList<>();
    String cache = variable("XDG_CACHE_HOME", "");
    String home = variable("HOME", "");
    try {
      if (cache.startsWith("/")) {
        folders.add(new Folder(Path.of(cache, "gojpy")));
      } else if (home.startsWith("/")) {
        folders.add(new Folder(Path.of(home, ".cache", "gojpy")));
      }
    } catch (InvalidPathException e) {
      faults.add(e.toString()); // The locale lacks its letters.
    }
    // Anybody can plant a link in the temporary folder, so there it is not followed.
    Path temporary = Path.of(variable("TMPDIR", "/tmp"), "gojpy-" + Integer.toUnsignedString(user));
    folders.add(new Folder(temporary.toAbsolutePath(), NOFOLLOW_LINKS));
    return folders;
  }

  private static String variable(String name, String otherwise) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? otherwise : value;
  }

  /** Asks the kernel, since a container's user often has no name. */
  private static int effectiveUser() throws IOException {
    for (String line :
        Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
      if (line.startsWith("Uid:")) {
        return Integer.parseUnsignedInt(line.split("\\s+")[2]);
      }
    }
    throw new IOException("/proc/self/status names no user");
  }

  /** Returns a copy that has the hash. Nobody ever sees a half-written one under its name. */
  private static Path unpack(Path folder, String hash) throws IOException {
    Path library = folder.resolve("libgojpy-" + hash.substring(0, 24) + ".so");
    if (Files.isRegularFile(library, NOFOLLOW_LINKS)
        && sha256(Files.readAllBytes(library)).equals(hash)) {
      return library;
    }
    byte[] content = resource(FILE);
    if (!sha256(content).equals(hash)) {
      throw damaged();
    }
    Path scratch = Files.createTempFile(folder, FILE, ".part");
    try {
      Files.write(scratch, content);
      Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("r-x------"));
      return Files.move(scratch, library, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  private static byte[] resource(String name) throws IOException {
    String platform = platform();
    try (InputStream in =
        NativeLibrary.class.getResourceAsStream("native/" + platform + "/" + name)) {
      if (in == null) {
        throw failure(
            "no Go program hosts this JVM, and this jar carries no native library for "
                + platform
                + " (run the program with `gojpy java`, or use the jar that `go tool mage dist`"
                + " makes)");
      }
      return in.readAllBytes();
    }
  }

  private static String sha256(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java has SHA-256", e);
    }
  }

  private static UnsatisfiedLinkError damaged() {
    return failure("the native library in the jar does not match its hash (get the jar again)");
  }

  private static UnsatisfiedLinkError failure(String message) {
    return new UnsatisfiedLinkError("gojpy: " + message);
  }
}
