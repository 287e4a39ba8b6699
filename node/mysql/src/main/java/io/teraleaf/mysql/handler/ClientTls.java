package io.teraleaf.mysql.handler;

import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;

/**
 * The TLS that a listener offers.
 *
 * @param engines gives a server's engine for each connection
 * @param required whether clients without TLS are refused
 */
public record ClientTls(Supplier<SSLEngine> engines, boolean required) {}
