package io.teraleaf.core.io;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A disk in memory that keeps only the promises of {@link Disk}. Its choices come from a seed.
 *
 * <p>One object serves one life of a process. After a crash every call on it fails, so leftover
 * threads do no harm; {@link #afterKill()} or {@link #afterPowerLoss()} gives the next life's disk.
 */
public final class SimulatedDisk implements Disk {
  /** The calls that are counted and can fail. */
  public enum Call {
    CREATE,
    APPEND,
    SYNC,
    MAP,
    TRUNCATE,
    LIST,
    CREATE_DIRECTORIES,
    RENAME,
    DELETE,
    SYNC_DIRECTORY
  }

  /** A creation, deletion or rename, which a crash keeps or loses as a whole. */
  private record NameChange(
      Path directory, @Nullable Path removed, @Nullable Path added, SimulatedFile file) {
    void applyTo(Map<Path, SimulatedFile> names) {
      if (removed != null) {
        names.remove(removed);
      }
      if (added != null) {
        names.put(added, file);
      }
    }
  }

  private final Random random;
  private final Set<Path> directories = new TreeSet<>();
  private final Map<Path, SimulatedFile> files = new TreeMap<>();
  private final Map<Path, SimulatedFile> durableFiles = new TreeMap<>();
  private final List<NameChange> unsyncedChanges = new ArrayList<>();
  private final IdentityHashMap<Object, String> handles = new IdentityHashMap<>();
  private volatile BiConsumer<Call, Path> observer = (_, _) -> {};
  private BiPredicate<Call, Path> failing = (_, _) -> false;
  private long capacityBytes = Long.MAX_VALUE;
  private long calls;
  private long crashingCall = Long.MAX_VALUE;
  private boolean crashed;

  public SimulatedDisk(long seed) {
    random = new Random(seed);
  }

  /** Lets that many more calls through, and crashes in the next. */
  public synchronized void crashAfter(long moreCalls) {
    crashingCall = calls + moreCalls + 1;
  }

  public synchronized void crash() {
    crashed = true;
  }

  public synchronized boolean hasCrashed() {
    return crashed;
  }

  public synchronized long calls() {
    return calls;
  }

  /** Fails the calls that match from now on. A failed append may write part of its bytes. */
  public synchronized void failWhen(BiPredicate<Call, Path> condition) {
    failing = condition;
  }

  /** Runs before every call, with no lock held, so it may hold that call up. */
  public void beforeEachCall(BiConsumer<Call, Path> action) {
    observer = action;
  }

  /** Appends fail as on a full disk once all files together hold this much. */
  public synchronized void limitCapacity(long bytes) {
    capacityBytes = bytes;
  }

  /** Ends the effects of {@link #failWhen} and {@link #limitCapacity}. */
  public synchronized void heal() {
    failing = (_, _) -> false;
    capacityBytes = Long.MAX_VALUE;
  }

  public synchronized long usedBytes() {
    return files.values().stream().mapToLong(SimulatedFile::size).sum();
  }

  /** Every file, in name order. */
  public synchronized List<Path> files() {
    return List.copyOf(files.keySet());
  }

  public synchronized long size(Path file) {
    return find(file).size();
  }

  public synchronized void flipBit(Path file, long offset) {
    find(file).flipBit(Math.toIntExact(offset), random.nextInt(Byte.SIZE));
  }

  /** Describes the outputs and mappings that were never closed. */
  public synchronized List<String> openHandles() {
    return handles.values().stream().sorted().toList();
  }

  /** Crashes as by {@code kill -9}: all that was written stays, and what was unsynced still is. */
  public synchronized SimulatedDisk afterKill() {
    crashed = true;
    SimulatedDisk next = new SimulatedDisk(random.nextLong());
    IdentityHashMap<SimulatedFile, SimulatedFile> copies = new IdentityHashMap<>();
    Function<SimulatedFile, SimulatedFile> copy =
        file -> copies.computeIfAbsent(file, SimulatedFile::copy);
    next.directories.addAll(directories);
    files.forEach((path, file) -> next.files.put(path, copy.apply(file)));
    durableFiles.forEach((path, file) -> next.durableFiles.put(path, copy.apply(file)));
    for (NameChange change : unsyncedChanges) {
      next.unsyncedChanges.add(
          new NameChange(
              change.directory(), change.removed(), change.added(), copy.apply(change.file())));
    }
    return next;
  }

  /** Crashes as by a power cut: unsynced bytes and names are each kept, lost or torn. */
  public synchronized SimulatedDisk afterPowerLoss() {
    SimulatedDisk next = afterKill();
    int keptInFour = random.nextInt(5);
    for (NameChange change : next.unsyncedChanges) {
      if (random.nextInt(4) < keptInFour) {
        change.applyTo(next.durableFiles);
      }
    }
    next.unsyncedChanges.clear();
    next.files.clear();
    next.durableFiles.keySet().removeIf(path -> !directories.contains(parent(path)));
    next.files.putAll(next.durableFiles);
    next.files.values().forEach(file -> file.losePower(random));
    return next;
  }

  @Override
  public Output create(Path path) {
    return call(
        Call.CREATE,
        path,
        () -> {
          requireDirectory(parent(path));
          remove(path);
          SimulatedFile file = new SimulatedFile();
          change(new NameChange(parent(path), null, path, file));
          Output output = new SimulatedOutput(path, file);
          handles.put(output, "output " + path);
          return output;
        });
  }

  @Override
  public Mapping map(Path path) {
    return call(
        Call.MAP,
        path,
        () -> {
          Mapping mapping = new SimulatedMapping(find(path).content());
          handles.put(mapping, "mapping " + path);
          return mapping;
        });
  }

  @Override
  public void truncate(Path path, long length) {
    run(Call.TRUNCATE, path, () -> find(path).truncate(Math.toIntExact(length)));
  }

  @Override
  public synchronized boolean exists(Path path) {
    return files.containsKey(path) || directories.contains(path);
  }

  @Override
  public List<Path> list(Path directory) {
    return call(Call.LIST, directory, () -> entries(directory));
  }

  @Override
  public void createDirectories(Path directory) {
    run(
        Call.CREATE_DIRECTORIES,
        directory,
        () -> {
          for (Path path = directory; path != null; path = path.getParent()) {
            directories.add(path);
          }
        });
  }

  @Override
  public void rename(Path from, Path to) {
    run(Call.RENAME, from, () -> change(new NameChange(parent(from), from, to, find(from))));
  }

  @Override
  public void delete(Path path) {
    run(
        Call.DELETE,
        path,
        () -> {
          if (directories.contains(path) && !entries(path).isEmpty()) {
            throw failure(path, "Directory not empty");
          }
          directories.remove(path);
          remove(path);
        });
  }

  @Override
  public void syncDirectory(Path directory) {
    run(
        Call.SYNC_DIRECTORY,
        directory,
        () -> {
          requireDirectory(directory);
          unsyncedChanges.stream()
              .filter(change -> change.directory().equals(directory))
              .forEach(change -> change.applyTo(durableFiles));
          unsyncedChanges.removeIf(change -> change.directory().equals(directory));
        });
  }

  private void run(Call call, Path path, Runnable effect) {
    run(call, path, effect, () -> {});
  }

  private void run(Call call, Path path, Runnable effect, Runnable effectOfFailure) {
    observer.accept(call, path);
    synchronized (this) {
      admit(call, path, effectOfFailure);
      effect.run();
    }
  }

  private <T> T call(Call call, Path path, Supplier<T> effect) {
    observer.accept(call, path);
    synchronized (this) {
      admit(call, path, () -> {});
      return effect.get();
    }
  }

  private void admit(Call call, Path path, Runnable effectOfFailure) {
    crashed |= ++calls == crashingCall;
    if (crashed) {
      throw failure(path, "the simulated process has crashed");
    }
    if (failing.test(call, path)) {
      effectOfFailure.run();
      throw failure(path, "Input/output error");
    }
  }

  private List<Path> entries(Path directory) {
    requireDirectory(directory);
    return Stream.concat(files.keySet().stream(), directories.stream())
        .filter(path -> directory.equals(path.getParent()))
        .sorted()
        .toList();
  }

  private void remove(Path path) {
    SimulatedFile file = files.get(path);
    if (file != null) {
      change(new NameChange(parent(path), path, null, file));
    }
  }

  private void change(NameChange change) {
    change.applyTo(files);
    unsyncedChanges.add(change);
  }

  private SimulatedFile find(Path path) {
    SimulatedFile file = files.get(path);
    if (file == null) {
      throw failure(path, "No such file or directory");
    }
    return file;
  }

  private void requireDirectory(Path path) {
    if (!directories.contains(path)) {
      throw failure(path, "No such file or directory");
    }
  }

  private static Path parent(Path path) {
    return requireNonNull(path.getParent());
  }

  private static SqlException failure(Path path, String reason) {
    return SqlException.diskFailure(path, new IOException(reason));
  }

  private final class SimulatedOutput implements Output {
    private final Path path;
    private final SimulatedFile file;

    SimulatedOutput(Path path, SimulatedFile file) {
      this.path = path;
      this.file = file;
    }

    @Override
    public void append(byte[] bytes, int from, int length) {
      run(
          Call.APPEND,
          path,
          () -> {
            requireOpen();
            long room = capacityBytes == Long.MAX_VALUE ? length : capacityBytes - usedBytes();
            file.append(bytes, from, Math.clamp(room, 0, length));
            if (room < length) {
              throw failure(path, "No space left on device");
            }
          },
          () -> file.append(bytes, from, random.nextInt(length + 1)));
    }

    @Override
    public long size() {
      synchronized (SimulatedDisk.this) {
        return file.size();
      }
    }

    @Override
    public void sync() {
      run(
          Call.SYNC,
          path,
          () -> {
            requireOpen();
            file.sync();
          },
          () -> file.failSync(random));
    }

    @Override
    public void close() {
      synchronized (SimulatedDisk.this) {
        handles.remove(this);
      }
    }

    private void requireOpen() {
      if (!handles.containsKey(this)) {
        throw new IllegalStateException(path + " is closed");
      }
    }
  }

  /** Native memory, so that a read after closing fails as it does with a real mapping. */
  private final class SimulatedMapping implements Mapping {
    private static final int PAGE_BYTES = 4096;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;

    SimulatedMapping(byte[] content) {
      MemorySegment copy = arena.allocate(content.length, PAGE_BYTES);
      MemorySegment.copy(content, 0, copy, ValueLayout.JAVA_BYTE, 0, content.length);
      memory = copy.asReadOnly();
    }

    @Override
    public MemorySegment memory() {
      return memory;
    }

    @Override
    public void close() {
      synchronized (SimulatedDisk.this) {
        handles.remove(this);
      }
      arena.close();
    }
  }
}
