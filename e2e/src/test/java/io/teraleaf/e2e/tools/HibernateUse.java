package io.teraleaf.e2e.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.e2e.jdbc.Sql;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;

/** Hibernate makes a schema, checks it, and keeps objects in it. */
final class HibernateUse {
  enum Genre {
    NOVEL,
    POETRY
  }

  @Entity(name = "Author")
  static class Author {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @Column(unique = true, nullable = false)
    String name;

    @Version int version;
    UUID token = UUID.randomUUID();
    boolean living = true;

    @OneToMany(mappedBy = "author", cascade = CascadeType.ALL)
    List<Book> books = new ArrayList<>();
  }

  @Entity(name = "Book")
  static class Book {
    /** From a table that stands in for a sequence. */
    @Id @GeneratedValue Long id;

    @ManyToOne(optional = false)
    Author author;

    BigDecimal price;
    double rating = 4.5;
    Instant printed = PRINTED;

    @Enumerated(EnumType.STRING)
    Genre genre = Genre.NOVEL;

    /** Stored as a number, under a CHECK. */
    Genre shelf = Genre.POETRY;

    @Lob String summary = "It's naïve 😀";
    @ElementCollection Set<String> tags = new HashSet<>(Set.of("new", "long"));
  }

  private static final Instant PRINTED = Instant.parse("2024-02-29T23:59:59.999999Z");

  private HibernateUse() {}

  static void check(Database database, String driver) throws SQLException {
    try (SessionFactory factory =
        new Configuration()
            .addAnnotatedClasses(Author.class, Book.class)
            .setProperty("jakarta.persistence.jdbc.url", database.url(driver))
            .setProperty("jakarta.persistence.jdbc.user", "root")
            .setProperty("hibernate.hbm2ddl.auto", "update")
            // It would otherwise only log the DDL that fails.
            .setProperty("hibernate.hbm2ddl.halt_on_error", true)
            .buildSessionFactory()) {
      factory.getSchemaManager().validateMappedObjects();
      Author author = author("Ann", 3);
      factory.inTransaction(session -> session.persist(author));
      checkQueries(factory, author);
      checkRefusals(factory, author);
      factory.inTransaction(session -> {
        String update = "update Book b set b.rating = 1 where b.author.name = 'Ann' and price > 1";
        assertThat(session.createMutationQuery(update).executeUpdate()).isEqualTo(2);
        assertThat(session.createMutationQuery("delete Book where rating = 1").executeUpdate())
            .isEqualTo(2);
        session.remove(session.find(Author.class, author.id, LockModeType.PESSIMISTIC_WRITE));
      });
      try (Connection connection = database.connect(driver)) {
        assertThat(Sql.value(connection, "SELECT COUNT(*) FROM Book_tags")).isEqualTo("0");
        factory.getSchemaManager().dropMappedObjects(false);
        assertThat(Sql.rows(connection, "SHOW TABLES")).isEmpty();
      }
    }
  }

  private static void checkQueries(SessionFactory factory, Author author) {
    factory.inTransaction(session -> {
      Book book =
          session
              .createSelectionQuery(
                  "from Book b join fetch b.author where 'new' member of b.tags order by b.price desc",
                  Book.class)
              .setFirstResult(1)
              .setMaxResults(1)
              .getSingleResult();
      assertThat(book)
          .usingRecursiveComparison()
          .ignoringFields("author.books")
          .ignoringCollectionOrder()
          .isEqualTo(author.books.get(1));
      assertThat(
              session
                  .createSelectionQuery(
                      "select sum(b.price) from Author a join a.books b where a.name ilike 'a%' and a.living and year(b.printed) = 2024 group by a.id",
                      BigDecimal.class)
                  .getSingleResult())
          .isEqualTo("6.00");
      book.author.living = false;
    });
  }

  private static void checkRefusals(SessionFactory factory, Author stale) {
    assertThatThrownBy(() -> factory.inTransaction(session -> session.merge(stale)))
        .isInstanceOf(OptimisticLockException.class);
    assertThatThrownBy(() -> factory.inTransaction(session -> session.persist(author("ANN", 0))))
        .isInstanceOfSatisfying(
            ConstraintViolationException.class,
            e ->
                assertThat(e.getKind())
                    .isEqualTo(ConstraintViolationException.ConstraintKind.UNIQUE));
    assertThatThrownBy(() ->
            factory.inTransaction(
                session -> session.createMutationQuery("delete Author").executeUpdate()))
        .isInstanceOfSatisfying(
            ConstraintViolationException.class,
            e ->
                assertThat(e.getKind())
                    .isEqualTo(ConstraintViolationException.ConstraintKind.FOREIGN_KEY));
  }

  private static Author author(String name, int books) {
    Author author = new Author();
    author.name = name;
    for (int price = 1; price <= books; price++) {
      Book book = new Book();
      book.author = author;
      book.price = new BigDecimal(price + ".00");
      author.books.add(book);
    }
    return author;
  }
}
