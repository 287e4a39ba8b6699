package io.teraleaf.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.RandomColumns;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorCodecTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 9, 64, 500, 501, 502, 503})
  void restoresBatchesAndRefusesCutOnes(int rows) {
    Batch batch = RandomColumns.batch(new Random(Hashes.mix(rows)), RandomColumns.TYPES, rows);
    ByteWriter out = new ByteWriter();
    VectorCodec.writeBatch(out, batch);
    assertThat(RandomColumns.rows(VectorCodec.readBatch(new ByteReader(out.toByteArray()))))
        .isEqualTo(RandomColumns.rows(batch));
    assertThatThrownBy(() -> VectorCodec.readBatch(new ByteReader(out.array(), 0, out.size() - 1)))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
