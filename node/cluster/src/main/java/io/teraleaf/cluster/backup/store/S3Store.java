package io.teraleaf.cluster.backup.store;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The objects of an S3 bucket whose keys start with a prefix. */
public final class S3Store implements FileStore {
  /** How long a request of a cancelled statement may take, which lets it clear up. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final int TRANSFER_BYTES = 64 << 10;

  private final S3Client client;
  private final String bucket;
  private final String prefix;
  private final BooleanSupplier cancelled;

  /** Takes over the client. */
  public S3Store(S3Client client, String bucket, List<String> steps, BooleanSupplier cancelled) {
    this.client = client;
    this.bucket = bucket;
    this.prefix = steps.stream().map(step -> step + "/").collect(Collectors.joining());
    this.cancelled = cancelled;
  }

  @Override
  public void write(String name, MemorySegment content) {
    String md5 = md5Of(content);
    RequestBody body =
        RequestBody.fromContentProvider(
            () -> new MemoryInput(content), content.byteSize(), "application/octet-stream");
    call(
        "write",
        name,
        () -> client.putObject(put -> put.bucket(bucket).key(prefix + name).contentMD5(md5), body));
  }

  /** The server refuses an upload that does not match it. */
  private static String md5Of(MemorySegment content) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      digest.update(content.asByteBuffer());
      return Base64.getEncoder().encodeToString(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public OptionalLong read(String name, MemorySegment target) {
    return call(
        "read",
        name,
        () -> {
          try {
            return client.getObject(
                get -> get.bucket(bucket).key(prefix + name),
                (response, in) -> {
                  Long size = response.contentLength();
                  if (size != null && size != target.byteSize()) {
                    in.abort();
                    return OptionalLong.of(size);
                  }
                  fill(target, in);
                  return OptionalLong.of(target.byteSize());
                });
          } catch (NoSuchKeyException _) {
            return OptionalLong.empty();
          }
        });
  }

  private static void fill(MemorySegment target, InputStream in) throws IOException {
    ByteBuffer rest = target.asByteBuffer();
    byte[] part = new byte[TRANSFER_BYTES];
    while (rest.hasRemaining()) {
      int count = in.read(part, 0, Math.min(part.length, rest.remaining()));
      if (count < 0) {
        throw new IOException("the answer was cut short");
      }
      rest.put(part, 0, count);
    }
  }

  @Override
  public void list(String folder, Consumer<Entry> action) {
    ListObjectsV2Request.Builder request =
        ListObjectsV2Request.builder().bucket(bucket).prefix(prefix + folder + "/").delimiter("/");
    ListObjectsV2Response page;
    do {
      page = call("list", folder, () -> client.listObjectsV2(request.build()));
      for (S3Object found : page.contents()) {
        String name = found.key().substring(prefix.length());
        action.accept(new Entry(name, found.size(), found.lastModified()));
      }
      request.continuationToken(page.nextContinuationToken());
    } while (page.nextContinuationToken() != null && Boolean.TRUE.equals(page.isTruncated()));
  }

  @Override
  public void delete(String name) {
    call("delete", name, () -> client.deleteObject(it -> it.bucket(bucket).key(prefix + name)));
  }

  /** On a virtual thread, since only those leave a socket's read or write when interrupted. */
  private <T> T call(String verb, String name, Supplier<T> request) {
    FutureTask<T> task = new FutureTask<>(request::get);
    Thread thread = Thread.ofVirtual().name("s3").start(task);
    try {
      while (!thread.join(GRACE)) {
        if (cancelled.getAsBoolean()) {
          thread.interrupt();
        }
      }
      return task.get();
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } catch (ExecutionException e) {
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
      throw new SqlException(
          ErrorCode.STORAGE_FAILURE,
          "Cannot %s 's3://%s/%s%s': %s".formatted(verb, bucket, prefix, name, reasonOf(e)));
    }
  }

  /** Leaves out the server's own words, and the cause that holds them: they may quote a key. */
  private static String reasonOf(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof AwsServiceException)) {
      cause = cause.getCause();
    }
    if (cause instanceof AwsServiceException refusal) {
      String code =
          refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
      return "the server answered " + refusal.statusCode() + (code == null ? "" : " " + code);
    }
    return cause instanceof SdkException ? String.valueOf(cause.getMessage()) : cause.toString();
  }

  @Override
  public void close() {
    client.close();
  }

  private static final class MemoryInput extends InputStream {
    private final ByteBuffer rest;

    MemoryInput(MemorySegment content) {
      rest = content.asByteBuffer();
    }

    @Override
    public int read() {
      return rest.hasRemaining() ? rest.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int from, int length) {
      int count = Math.min(length, rest.remaining());
      rest.get(target, from, count);
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
