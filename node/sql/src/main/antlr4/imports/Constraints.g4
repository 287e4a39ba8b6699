// CHECK, foreign keys and generated columns.
parser grammar Constraints;

constraintName: 'CONSTRAINT' ifNotExists? identifier?;

checkClause: 'CHECK' '(' expression ')' enforcement?;
enforcement: not='NOT'? 'ENFORCED';

foreignKey: 'FOREIGN' 'KEY' ifNotExists? identifier? keyParts references;

references
  : 'REFERENCES' tableName keyParts? ('MATCH' matching=('FULL' | 'PARTIAL' | 'SIMPLE'))?
    ( 'ON' 'DELETE' onDelete=referenceAction ('ON' 'UPDATE' onUpdate=referenceAction)?
    | 'ON' 'UPDATE' onUpdate=referenceAction ('ON' 'DELETE' onDelete=referenceAction)?
    )?
  ;

referenceAction: 'RESTRICT' | 'CASCADE' | 'NO' 'ACTION' | 'SET' ('NULL' | toDefault='DEFAULT');

generation: ('GENERATED' 'ALWAYS')? 'AS' '(' expression ')' ('VIRTUAL' | stored=('STORED' | 'PERSISTENT'))?;

constraintWord
  : 'ACTION' | 'ALWAYS' | 'ENFORCED' | 'NO' | 'PARTIAL' | 'PERSISTENT' | 'SIMPLE' | 'STORED' | 'VIRTUAL'
  ;
