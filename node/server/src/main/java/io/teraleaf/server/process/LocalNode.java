package io.teraleaf.server.process;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** One node of a {@link LocalCluster}. Its name is also its host name and its folder's. */
public record LocalNode(String name, Role role, Ports ports) {
  static final String HOST = "127.0.0.1";

  Address address() {
    return new Address(HOST, ports.node());
  }

  List<String> arguments(Path data, List<Address> join) {
    List<String> words = new ArrayList<>(List.of("start"));
    Collections.addAll(words, "--data", data.resolve(name).toString());
    Collections.addAll(words, "--role", role.toString(), "--host-name", name, "--bind", HOST);
    Collections.addAll(words, "--port", Integer.toString(ports.mysql()));
    Collections.addAll(words, "--http-port", Integer.toString(ports.http()));
    Collections.addAll(words, "--node-port", Integer.toString(ports.node()));
    if (!join.isEmpty()) {
      Collections.addAll(
          words, "--join", join.stream().map(Address::toString).collect(Collectors.joining(",")));
    }
    return words;
  }
}
