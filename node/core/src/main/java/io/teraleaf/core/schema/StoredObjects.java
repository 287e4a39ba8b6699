package io.teraleaf.core.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The views and routines of a database, which have definitions but no rows.
 *
 * @param procedures also the functions, each by its {@link ProcedureSchema#filingName()}
 */
public record StoredObjects(
    SortedMap<String, ViewSchema> views, SortedMap<String, ProcedureSchema> procedures) {
  public static final StoredObjects NONE = of(List.of(), List.of());

  public StoredObjects {
    views = Collections.unmodifiableSortedMap(new TreeMap<>(views));
    procedures = Collections.unmodifiableSortedMap(new TreeMap<>(procedures));
  }

  /** Of two with one name, the later stays. */
  public static StoredObjects of(
      Collection<ViewSchema> views, Collection<ProcedureSchema> procedures) {
    SortedMap<String, ViewSchema> viewsByName = new TreeMap<>();
    views.forEach(view -> viewsByName.put(view.name(), view));
    SortedMap<String, ProcedureSchema> proceduresByName =
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    procedures.forEach(procedure -> proceduresByName.put(procedure.filingName(), procedure));
    return new StoredObjects(viewsByName, proceduresByName);
  }

  public Optional<ViewSchema> view(String name) {
    return Optional.ofNullable(views.get(name));
  }

  public Optional<ProcedureSchema> procedure(String name) {
    return Optional.ofNullable(procedures.get(name));
  }

  public StoredObjects with(ViewSchema view) {
    return of(
        Stream.concat(views.values().stream(), Stream.of(view)).toList(), procedures.values());
  }

  public StoredObjects with(ProcedureSchema procedure) {
    return of(
        views.values(), Stream.concat(procedures.values().stream(), Stream.of(procedure)).toList());
  }

  public StoredObjects withoutView(String name) {
    SortedMap<String, ViewSchema> kept = new TreeMap<>(views);
    kept.remove(name);
    return new StoredObjects(kept, procedures);
  }

  public StoredObjects withoutProcedure(String name) {
    SortedMap<String, ProcedureSchema> kept = new TreeMap<>(procedures);
    kept.remove(name);
    return new StoredObjects(views, kept);
  }

  public StoredObjects withDatabase(String other) {
    return of(
        views.values().stream().map(view -> view.withDatabase(other)).toList(),
        procedures.values().stream().map(procedure -> procedure.withDatabase(other)).toList());
  }

  /** The characters of all definitions. */
  public long textLength() {
    return views.values().stream().mapToLong(view -> view.query().length()).sum()
        + procedures.values().stream()
            .mapToLong(each ->
                each.parameterText().length()
                    + each.body().length()
                    + each.traits().comment().length())
            .sum();
  }
}
