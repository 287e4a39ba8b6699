package io.teraleaf.e2e.bench.mixed;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class LedgerTest {
  @Test
  void aQueryMayShowACommitUnderWayButNothingStaleOrInBetween() throws SQLException {
    Ledger<Integer> ledger = new Ledger<>(0);
    ledger.commit(
        10,
        () -> {
          ledger.check("before", ledger.acknowledged(), shown -> shown == 0);
          ledger.check("after", ledger.acknowledged(), shown -> shown == 10);
        });
    assertThatThrownBy(() -> ledger.check("stale", ledger.acknowledged(), shown -> shown == 0))
        .hasMessageContaining("was missed");
    assertThatThrownBy(() -> ledger.check("torn", 0, shown -> shown == 5))
        .hasMessageContaining("No commit");
  }
}
