package io.teraleaf.images;

import static java.util.Objects.requireNonNull;

import com.google.cloud.tools.jib.api.CacheDirectoryCreationException;
import com.google.cloud.tools.jib.api.Containerizer;
import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import com.google.cloud.tools.jib.api.Jib;
import com.google.cloud.tools.jib.api.JibContainerBuilder;
import com.google.cloud.tools.jib.api.LogEvent;
import com.google.cloud.tools.jib.api.RegistryException;
import com.google.cloud.tools.jib.api.RegistryImage;
import com.google.cloud.tools.jib.api.TarImage;
import com.google.cloud.tools.jib.api.buildplan.Platform;
import com.google.cloud.tools.jib.frontend.CredentialRetrieverFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Writes each image as a tar file, and may publish it. */
@Command(
    name = "./dev images",
    description = "Writes target/images/teraleaf-node.tar and teraleaf-operator.tar.",
    sortOptions = false)
public final class ImagesCommand implements Callable<Integer> {
  private static final String TAR_SCHEME = "tar://";
  private static final String JAVA_HOME = "/opt/java";

  private final Path root = Path.of(property("teraleaf.root"));
  private final String version = property("teraleaf.version");

  @Option(
      names = "--base",
      paramLabel = "IMAGE",
      description =
          "Build on this image, or on tar://FILE. It needs Java 25 and bash on its PATH, as"
              + " eclipse-temurin:25-jre has. Default: a trimmed runtime and this machine's"
              + " libraries.")
  @Nullable String base;

  @Option(
      names = "--push",
      paramLabel = "PREFIX",
      description =
          "Also publish as PREFIX/teraleaf-node and PREFIX/teraleaf-operator, with the credentials"
              + " of `docker login`.")
  @Nullable String prefix;

  @Option(names = "--tag", paramLabel = "TAG", description = "Default: the project's version.")
  String tag = version;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ImagesCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws InterruptedException, CacheDirectoryCreationException {
    try {
      for (Image image : Image.values()) {
        build(image);
      }
      return 0;
    } catch (IOException | InvalidImageReferenceException | RegistryException e) {
      System.err.println(e);
    } catch (ExecutionException e) {
      System.err.println(e.getCause());
    }
    return 1;
  }

  private void build(Image image)
      throws IOException,
          InterruptedException,
          InvalidImageReferenceException,
          RegistryException,
          CacheDirectoryCreationException,
          ExecutionException {
    // Under "localhost", a kubelet that lacks the image does not fetch a stranger's instead.
    ImageReference local = ImageReference.parse("localhost/" + image.title() + ":" + tag);
    JibContainerBuilder builder = describe(image);
    Path folder = Files.createDirectories(root.resolve("target/images"));
    Path unfinished = folder.resolve(image.title() + ".part");
    builder.containerize(configured(Containerizer.to(TarImage.at(unfinished).named(local)), local));
    System.out.println(
        Files.move(
            unfinished, folder.resolve(image.title() + ".tar"), StandardCopyOption.ATOMIC_MOVE));
    if (prefix != null) {
      ImageReference remote = ImageReference.parse(prefix + "/" + image.title() + ":" + tag);
      Containerizer push = configured(Containerizer.to(withCredentials(remote)), remote);
      System.out.println(remote + "@" + builder.containerize(push).getDigest());
    }
  }

  private JibContainerBuilder describe(Image image)
      throws IOException, InterruptedException, InvalidImageReferenceException {
    JibContainerBuilder builder = base == null ? trimmedBase() : givenBase(base);
    image.addTo(builder, root);
    String architecture = property("os.arch").replace("aarch64", "arm64").replace("x86_", "amd");
    return builder
        .addFileEntriesLayer(
            new Layer("licence")
                .add(root.resolve("LICENSE"), Image.HOME + "/LICENSE")
                .add(root.resolve("NOTICE"), Image.HOME + "/NOTICE")
                .build())
        .setPlatforms(Set.of(new Platform(architecture, "linux")))
        .setUser("10001:10001")
        .addLabel("org.opencontainers.image.title", image.title())
        .addLabel("org.opencontainers.image.version", version);
  }

  private JibContainerBuilder trimmedBase() throws IOException, InterruptedException {
    Path runtime = root.resolve("target/runtime");
    return Jib.fromScratch()
        .addFileEntriesLayer(SystemFiles.layerFor(runtime, root.resolve("images/files/etc")))
        .addFileEntriesLayer(new Layer("java").addTree(runtime, JAVA_HOME, _ -> true).build())
        .addEnvironmentVariable("PATH", JAVA_HOME + "/bin:/bin")
        .addEnvironmentVariable("LANG", "C.UTF-8");
  }

  private static JibContainerBuilder givenBase(String name) throws InvalidImageReferenceException {
    return name.startsWith(TAR_SCHEME)
        ? Jib.from(TarImage.at(Path.of(name.substring(TAR_SCHEME.length()))))
        : Jib.from(withCredentials(ImageReference.parse(name)));
  }

  private static RegistryImage withCredentials(ImageReference reference) {
    return RegistryImage.named(reference)
        .addCredentialRetriever(
            CredentialRetrieverFactory.forImage(reference, ImagesCommand::log).dockerConfig());
  }

  private Containerizer configured(Containerizer containerizer, ImageReference target)
      throws InvalidImageReferenceException {
    Path cache = root.resolve("target/image-layers");
    boolean baseIsNear =
        base == null || base.startsWith(TAR_SCHEME) || isLoopback(ImageReference.parse(base));
    return containerizer
        // One switch covers both registries.
        .setAllowInsecureRegistries(baseIsNear && isLoopback(target))
        .setBaseImageLayersCache(cache)
        .setApplicationLayersCache(cache)
        .addEventHandler(LogEvent.class, ImagesCommand::log);
  }

  private static boolean isLoopback(ImageReference reference) {
    return reference.getRegistry().matches("(localhost|127\\.0\\.0\\.1)(:\\d+)?");
  }

  private static void log(LogEvent event) {
    if (event.getLevel() == LogEvent.Level.ERROR || event.getLevel() == LogEvent.Level.WARN) {
      System.err.println(event.getMessage());
    }
  }

  private static String property(String name) {
    return requireNonNull(System.getProperty(name), "Run this through ./dev");
  }
}
