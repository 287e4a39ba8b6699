package io.teraleaf.core.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.schema.Account;
import java.net.InetAddress;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersTest {
  private static User at(String host) {
    return new User(1, new Account("ann", host), User.Settings.DEFAULT, Grants.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, 127.0.0.1",
    "127.0.0.2, localhost",
    "::1, localhost",
    "10.4.5.6, 10.4.5.0/255.255.255.0",
    "10.4.6.6, 10.4.0.0/16",
    "10.5.0.1, 10.5.%",
    "10.6.0.1, 10.%",
    "11.0.0.9, %.9",
    "fd00::1, fd00::/8",
    "2001:db8::1, %"
  })
  void theClosestHostCounts(String address, String host) {
    Users users =
        Users.of(
            2,
            Stream.of(
                    "%",
                    "%.9",
                    "10.%",
                    "10.5.%",
                    "10.4.0.0/16",
                    "10.4.5.0/255.255.255.0",
                    "127.0.0.0/8",
                    "127.0.0.1",
                    "localhost",
                    "fd00::/8",
                    "example.com")
                .map(UsersTest::at)
                .toList());
    assertThat(users.forLogin("ann", InetAddress.ofLiteral(address))).contains(at(host));
    assertThat(users.forLogin("an", InetAddress.ofLiteral(address))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "a%b, axbxb, true",
    "a%b, axbx, false",
    "a_b, axb, true",
    "a\\_b, axb, false",
    "a\\_b, a_b, true",
    "ab, AB, false"
  })
  void aPatternGrantsTheDatabasesThatMatch(String pattern, String database, boolean granted) {
    Grants grants = Grants.NONE.with(Level.ofDatabase(pattern), Set.of(Privilege.SELECT));
    assertThat(grants.on(Level.ofTable(database, "t")).contains(Privilege.SELECT))
        .isEqualTo(granted);
  }

  @ParameterizedTest
  @CsvSource({"a%, a_b%, true", "a_b, a\\_b, true", "a\\_b, a_b, false", "a_, a%, false"})
  void aPatternIsPassedOnOnlyByOneWhoHoldsAllOfIt(String held, String passed, boolean allowed) {
    Grants grants = Grants.NONE.with(Level.ofDatabase(held), Set.of(Privilege.SELECT));
    assertThat(grants.throughout(Level.ofDatabase(passed)).contains(Privilege.SELECT))
        .isEqualTo(allowed);
  }

  @Test
  void accountsAndGrantsAreLimited() {
    List<User> many =
        IntStream.rangeClosed(0, Users.MAX_ACCOUNTS).mapToObj(host -> at("" + host)).toList();
    assertThatThrownBy(() -> Users.of(2, many)).hasMessageContaining("4096 accounts");

    SortedMap<Level, Set<Privilege>> levels = new TreeMap<>();
    IntStream.rangeClosed(0, Users.MAX_GRANTS)
        .forEach(name -> levels.put(Level.ofDatabase("" + name), Set.of(Privilege.SELECT)));
    assertThatThrownBy(() -> Users.of(2, List.of(at("%").withGrants(new Grants(levels)))))
        .hasMessageContaining("32768 grants");
  }
}
