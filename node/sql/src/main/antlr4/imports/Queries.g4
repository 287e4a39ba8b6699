// The rules of SELECT. Sql.g4 imports them, and explains the notation.
grammar Queries;

queryExpression: with? queryBody;
queryBody: queryPrimary queryTail?;
queryPrimary: simpleQuery | '(' queryExpression ')';

// A query that opens with a word. Where an expression or a join could stand too, one that opens with
// a parenthesis is read as that with a queryTail, so that the parser never has to look past a query.
openQuery: with queryBody | simpleQuery queryTail?;

simpleQuery: query | 'TABLE' tableName | 'VALUES' valuesRow (',' valuesRow)*;
valuesRow: 'ROW' '(' (expression (',' expression)*)? ')';

queryTail
  : (setStep+ orderBy? limit? | orderBy limit? | limit) into? locking* into?
  | locking+ into?
  ;

setStep: operator=('UNION' | 'INTERSECT' | 'EXCEPT') (all='ALL' | 'DISTINCT')? queryPrimary;

with: 'WITH' recursive='RECURSIVE'? commonTable (',' commonTable)*;
commonTable: name=identifier columnNames? 'AS' '(' queryExpression ')';
columnNames: '(' identifier (',' identifier)* ')';

query
  : 'SELECT' selectOption* selectItem (',' selectItem)*
    into?
    ('FROM' ('DUAL' | relations))?
    ('WHERE' where=expression)?
    ('GROUP' 'BY'
      ( rollup='ROLLUP' '(' groupKeys+=expression (',' groupKeys+=expression)* ')'
      | 'GROUPING' 'SETS' {refuse("GROUPING SETS");}
      | groupKeys+=expression (',' groupKeys+=expression)* ('WITH' rollup='ROLLUP')?
      )
    )?
    ('HAVING' having=expression)?
    ('WINDOW' namedWindow (',' namedWindow)*)?
    into?
  ;

selectOption
  : distinct=('DISTINCT' | 'DISTINCTROW')
  | 'ALL' | 'HIGH_PRIORITY' | 'STRAIGHT_JOIN' | 'SQL_SMALL_RESULT' | 'SQL_BIG_RESULT'
  | 'SQL_BUFFER_RESULT' | 'SQL_NO_CACHE' | 'SQL_CACHE'
  | 'SQL_CALC_FOUND_ROWS' {refuse("SQL_CALC_FOUND_ROWS");}
  ;

selectItem
  : (identifier '.' (identifier '.')?)? '*'
  | expression ('AS'? alias=nameOrString)?
  ;

relations: relation (',' relation)*;

// A flat list, in which each condition belongs to the nearest join before it that has none yet.
relation: tableFactor joinStep*;

joinStep
  : (natural='NATURAL' 'INNER'? 'JOIN'
    | natural='NATURAL'? side=('LEFT' | 'RIGHT' | 'FULL') 'OUTER'? 'JOIN'
    | ('INNER' | 'CROSS')? 'JOIN'
    | 'STRAIGHT_JOIN'
    ) tableFactor
  | 'ON' expression
  | 'USING' '(' identifier (',' identifier)* ')'
  ;

// The alias is reluctant, as FULL is not reserved.
tableFactor
  : tableName partitionSelection? ('AS'? alias=identifier)?? indexHint*
  | 'JSON_TABLE' {refuse("JSON_TABLE");}
  | '{' 'OJ' relations '}'
  | lateral='LATERAL'? '(' (openQuery | relations queryTail?) ')' ('AS'? alias=identifier columnNames?)??
  ;

indexHint
  : kind=('USE' | 'FORCE' | 'IGNORE') ('INDEX' | 'KEY') ('FOR' ('JOIN' | ('ORDER' | 'GROUP') 'BY'))?
    '(' (hintedIndex (',' hintedIndex)*)? ')'
  ;

hintedIndex: identifier | 'PRIMARY';

locking
  : 'FOR' ('UPDATE' | 'SHARE') ('OF' tableName (',' tableName)*)? (noWait='NOWAIT' | skip='SKIP' 'LOCKED')?
  | 'LOCK' 'IN' 'SHARE' 'MODE'
  ;

orderBy: 'ORDER' 'BY' orderItem (',' orderItem)*;
orderItem: expression ('ASC' | descending='DESC')?;
limit: 'LIMIT' (offset=rowCount ',' count=rowCount | count=rowCount ('OFFSET' offset=rowCount)?);
rowCount: INTEGER | '?' | identifier;

// Keywords of queries that are not reserved.
queryWord
  : 'LOCKED' | 'MODE' | 'NOWAIT' | 'OJ' | 'SHARE' | 'SKIP' | 'SQL_BUFFER_RESULT' | 'SQL_CACHE'
  | 'SQL_NO_CACHE'
  ;
