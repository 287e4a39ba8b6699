package io.teraleaf.cluster.sequence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The counters of successive leaders, and the aggregators that ask them. */
class SequencesTest {
  private Catalog catalog =
      Catalog.empty(UUID.randomUUID())
          .after(
              new CatalogChange.CreateDatabase(
                  "d",
                  Collation.DEFAULT,
                  Redundancy.NONE,
                  List.of(Placement.planned(List.of(UUID.randomUUID())))));

  private final Map<String, byte[]> values = new HashMap<>();
  private FakeTerm term = new FakeTerm();
  private Counters counters = new Counters(term, () -> catalog);
  private int calls;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
  void noValueIsGivenOutTwiceThroughLostLeaders(long seed) {
    Random random = new Random(seed);
    TableSchema table = create("t", SqlType.BIGINT);
    List<Sequence> aggregators = List.of(sequenceOf(table), sequenceOf(table));
    long largest = 0;
    for (int leader = 0; leader < 20; leader++) {
      term.writesLeft = random.nextInt(4);
      term.lastWriteTakesEffect = random.nextBoolean();
      try {
        for (int call = random.nextInt(40); call > 0; call--) {
          Sequence sequence = aggregators.get(random.nextInt(2));
          int count = 1 + random.nextInt(900);
          if (random.nextBoolean()) {
            long first = sequence.take(count);
            assertThat(first).isGreaterThan(largest);
            largest = first + count - 1;
          } else {
            sequence.advanceTo(largest + count);
            largest += count;
          }
        }
      } catch (SqlException e) {
        assertThat(term.isOver()).as("%s", e).isTrue();
      }
      if (random.nextBoolean()) {
        counters.close();
      }
      nextLeader();
      assertThat(aggregators.getFirst().last()).isGreaterThanOrEqualTo(largest);
    }
    assertThat(largest).isPositive();
  }

  @Test
  void aCleanStopLeavesNoGap() {
    Sequence sequence = sequenceOf(create("t", SqlType.INT));
    assertThat(sequence.take(3)).isEqualTo(1);
    counters.close();
    assertThatThrownBy(() -> sequence.take(1))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NODE_UNAVAILABLE);
    nextLeader();
    assertThat(sequence.take(1)).isEqualTo(4);
  }

  @Test
  void aCrashDoesNotUseUpASmallType() {
    Sequence sequence = sequenceOf(create("t", SqlType.integer(TypeKind.TINYINT, false)));
    sequence.take(3);
    nextLeader();
    assertThat(sequence.take(1)).isEqualTo(4);
  }

  @Test
  void theLargestUnsignedValueIsTheLast() {
    Sequence sequence = sequenceOf(create("t", SqlType.BIGINT_UNSIGNED));
    sequence.advanceTo(-2);
    assertThat(sequence.take(1)).isEqualTo(-1);
    assertThatThrownBy(() -> sequence.take(1)).hasMessageContaining("18446744073709551615");
  }

  @Test
  void onlyAValueThatMayBeAboveTheCounterCostsACall() {
    Sequence sequence = sequenceOf(create("t", SqlType.INT));
    sequence.take(10);
    sequence.advanceTo(10);
    sequence.advanceTo(3);
    assertThat(calls).isEqualTo(1);
    sequence.advanceTo(11);
    assertThat(calls).isEqualTo(2);
  }

  @Test
  void droppedTablesAreForgotten() {
    sequenceOf(create("dropped", SqlType.INT)).take(1);
    int bytesForOne = values.get("counters").length;
    catalog = catalog.after(new CatalogChange.DropTables(List.of(new TableName("d", "dropped"))));
    sequenceOf(create("kept", SqlType.INT)).take(1);
    assertThat(values.get("counters")).hasSize(bytesForOne);
  }

  private void nextLeader() {
    term.over = true;
    term = new FakeTerm();
    counters = new Counters(term, () -> catalog);
  }

  private Sequence sequenceOf(TableSchema table) {
    return new Sequence(
        table,
        question -> {
          calls++;
          ByteWriter in = new ByteWriter();
          ByteWriter out = new ByteWriter();
          question.accept(in);
          counters.answer(UUID.randomUUID(), new ByteReader(in.toByteArray()), out);
          return new ByteReader(out.toByteArray());
        });
  }

  private TableSchema create(String name, SqlType type) {
    ColumnSchema id =
        new ColumnSchema("id", type, false, new ColumnDefault.None(), true, false, "");
    TableSchema table = new TableSchema(0, "d", name, List.of(id), List.of(), List.of(), "");
    catalog = catalog.after(new CatalogChange.CreateTable(table));
    return catalog.requireTable("d", name);
  }

  /** Ends with a write that fails. */
  private final class FakeTerm implements Consensus.Term {
    int writesLeft = Integer.MAX_VALUE;
    boolean lastWriteTakesEffect;
    boolean over;

    @Override
    public Optional<byte[]> read(String name) {
      return Optional.ofNullable(values.get(name));
    }

    @Override
    public void write(String name, byte[] value) {
      confirm();
      over = writesLeft-- == 0;
      if (!over || lastWriteTakesEffect) {
        values.put(name, value);
      }
      confirm();
    }

    @Override
    public void confirm() {
      if (over) {
        throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "The term is over");
      }
    }

    @Override
    public boolean isOver() {
      return over;
    }

    @Override
    public long number() {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<UUID> voters() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void setVoters(List<UUID> voters) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void handOver(UUID voter) {
      throw new UnsupportedOperationException();
    }
  }
}
