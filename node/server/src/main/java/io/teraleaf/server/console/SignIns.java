package io.teraleaf.server.console;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.mysql.handler.Attempt;
import io.teraleaf.server.account.Logins;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The browsers that are signed in to this node. Only {@link #add} blocks. */
final class SignIns {
  private static final int SECRET_BYTES = 32;

  private record Held(SignIn signIn, long usedNanos) {}

  private final Logins logins;
  private final ConsoleSessions sessions;
  private final LongSupplier nanoTime;

  /** By cookie, and in the order of their latest use. */
  private final SequencedMap<String, Held> all = new LinkedHashMap<>();

  SignIns(Logins logins, ConsoleSessions sessions, LongSupplier nanoTime) {
    this.logins = logins;
    this.sessions = sessions;
    this.nanoTime = nanoTime;
  }

  SignIn add(Attempt attempt) {
    long accountId;
    try {
      accountId = logins.authenticate(attempt);
    } catch (SqlException refused) {
      throw new Refusal(
          switch (refused.code()) {
            case ACCESS_DENIED, ACCOUNT_LOCKED -> HttpResponseStatus.UNAUTHORIZED;
            case TOO_MANY_FAILED_LOGINS -> HttpResponseStatus.TOO_MANY_REQUESTS;
            default -> HttpResponseStatus.SERVICE_UNAVAILABLE;
          },
          refused);
    }
    SignIn signIn = new SignIn(newSecret(), newSecret(), accountId, attempt);
    keep(signIn);
    return signIn;
  }

  private synchronized void keep(SignIn signIn) {
    List<SignIn> ofAccount =
        all.values().stream()
            .map(Held::signIn)
            .filter(other -> other.accountId() == signIn.accountId())
            .toList();
    if (ofAccount.size() >= Limits.SIGN_INS_OF_ACCOUNT) {
      end(ofAccount.getFirst().cookie());
    } else if (all.size() >= Limits.SIGN_INS) {
      throw new Refusal(
          HttpResponseStatus.SERVICE_UNAVAILABLE,
          "The console has reached its limit of " + Limits.SIGN_INS + " sign-ins");
    }
    touch(signIn);
  }

  private static String newSecret() {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
  }

  /** The sign-in with these secrets, if its account would still let it in from this address. */
  synchronized SignIn use(String cookie, String token, InetAddress address) {
    Held held = all.get(cookie);
    if (held == null || !held.signIn().hasToken(token)) {
      throw Refusal.signedOut();
    }
    SignIn signIn = held.signIn();
    if (!admits(signIn, address) || isIdle(held)) {
      end(cookie);
      throw Refusal.signedOut();
    }
    touch(signIn);
    return signIn;
  }

  /** Keeps a sign-in from ending while its session is opened, which would leave that behind. */
  synchronized <T> T whileValid(SignIn signIn, Supplier<T> open) {
    if (!all.containsKey(signIn.cookie())) {
      throw Refusal.signedOut();
    }
    return open.get();
  }

  /** Rolls back the transactions of its sessions. */
  synchronized void end(String cookie) {
    Held held = all.remove(cookie);
    if (held != null) {
      sessions.endAllOf(held.signIn());
    }
  }

  /** As with a connection, a change to the account lets a running statement finish. */
  synchronized void expire() {
    for (Held held : List.copyOf(all.values())) {
      SignIn signIn = held.signIn();
      if (sessions.isRunningFor(signIn)) {
        touch(signIn);
      } else if (isIdle(held) || !admits(signIn, signIn.attempt().address())) {
        end(signIn.cookie());
      }
    }
  }

  private boolean admits(SignIn signIn, InetAddress address) {
    return logins.stillAdmits(signIn.attempt(), address, signIn.accountId());
  }

  private boolean isIdle(Held held) {
    return nanoTime.getAsLong() - held.usedNanos() > Limits.SIGN_IN_IDLE.toNanos();
  }

  private void touch(SignIn signIn) {
    all.putLast(signIn.cookie(), new Held(signIn, nanoTime.getAsLong()));
  }
}
