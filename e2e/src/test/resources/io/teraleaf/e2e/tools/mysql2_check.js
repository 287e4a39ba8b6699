// Usage: mysql2_check.js PORT DATABASE. Prints what mysql2 reads from the shop and writes to it.
'use strict';

const mysql = require('mysql2/promise');

const [port, database] = process.argv.slice(2);
const show = (...things) => console.log(JSON.stringify(things));

async function read(pool) {
  for (const send of ['query', 'execute']) {
    const [rows, fields] = await pool[send]('SELECT * FROM every_type ORDER BY a LIMIT ?', [send === 'query' ? 5 : '5']);
    rows.forEach((row) => show(send, row));
    fields.forEach((field) => show(send, field.name, field.columnType));
  }
  const [tables] = await pool.execute(
    'SELECT table_name FROM information_schema.tables WHERE table_schema = ? ORDER BY 1',
    [database],
  );
  show(tables);
  const [results] = await pool.query('CALL spent(?, @amount, @note)', [1]);
  show(results.affectedRows !== undefined);
}

async function write(connection) {
  await connection.query(
    'CREATE TEMPORARY TABLE note (id INT AUTO_INCREMENT PRIMARY KEY, body JSON, seen BOOLEAN, at DATETIME(3), raw BLOB)',
  );
  await connection.beginTransaction();
  const row = [{ a: "it's 😀" }, true, new Date(2024, 1, 29, 1, 2, 3, 456), Buffer.from([0, 255])];
  const [one] = await connection.execute('INSERT INTO note VALUES (NULL, ?, ?, ?, ?)', row);
  const [several] = await connection.query('INSERT INTO note (seen) VALUES ?', [[[false], [null]]]);
  const [update] = await connection.query('UPDATE note SET ? WHERE id IN (?)', [{ seen: true }, [1, 2]]);
  show(one.insertId, several.insertId, several.affectedRows);
  show(update.affectedRows, update.changedRows);
  await connection.commit();
  show((await connection.execute('SELECT * FROM note WHERE id < ? ORDER BY id', [10]))[0]);
  await connection.execute('INSERT INTO note (id) VALUES (?)', [1]).catch((error) => show(error.code));
}

async function main() {
  const pool = mysql.createPool({ host: '127.0.0.1', port, user: 'root', database });
  await read(pool);
  const connection = await pool.getConnection();
  await write(connection);
  connection.release();
  await pool.end();
}

main();
